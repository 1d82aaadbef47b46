"""Loads every ddrun entity each night (Airflow 3).

The worker needs ddrun on its PATH, and ddrun.yaml beside this file.
"""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from airflow.providers.standard.hooks.subprocess import SubprocessHook
from airflow.sdk import DAG, BaseOperator, Context
from airflow.sdk.exceptions import AirflowException, AirflowFailException

BUSY = 75


class DdrunOperator(BaseOperator):  # type: ignore[misc, unused-ignore]
    """Runs ddrun, and retries only where waiting can help: a held lock or a passing fault."""

    template_fields = ("arguments",)

    def __init__(self, *, arguments: list[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.arguments = arguments

    @cached_property
    def hook(self) -> SubprocessHook:
        return SubprocessHook()

    def execute(self, context: Context) -> None:
        status = self.hook.run_command(["ddrun", *self.arguments], cwd=str(Path(__file__).parent)).exit_code
        if status == BUSY:
            raise AirflowException(f"ddrun exited with {status}")
        if status != 0:
            # Status 3 is a refused load: the same data would be refused again.
            raise AirflowFailException(f"ddrun exited with {status}")

    def on_kill(self) -> None:
        # ddrun cancels its statement on the server and rolls back.
        self.hook.send_sigterm()


with DAG(
    "ddrun",
    schedule="0 2 * * *",
    start_date=datetime(2024, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,  # load times only move forward
):
    DdrunOperator(
        task_id="load",
        arguments=[
            "load",
            "--all",
            # A run that was triggered by hand may have no logical date.
            "--load-time={{ (dag_run.logical_date or dag_run.run_after).isoformat() }}",
            # A retry skips the entities that this run has already committed.
            "--run-id={{ run_id }}",
            # Longer waits are left to Airflow, which frees the worker meanwhile.
            "--lock-timeout=5s",
        ],
        retries=8,
        retry_delay=timedelta(seconds=10),
        retry_exponential_backoff=2,
    )
