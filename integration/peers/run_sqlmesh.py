"""`sqlmesh plan` or `sqlmesh run` at a given time, which the run command has no option for."""

import sys

from sqlmesh import Context

command, time = sys.argv[1:]
context = Context()
if command == "plan":
    context.plan(execution_time=time, skip_backfill=True, auto_apply=True, no_prompts=True)
elif not context.run(execution_time=time).is_success:
    sys.exit("SQLMesh loaded nothing")
