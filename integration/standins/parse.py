"""Reads Snowflake statements, one JSON string a line, and prints those that Snowflake would reject."""

import json
import sys
from multiprocessing import Pool

from sqlfluff.core import FluffConfig, Linter
from sqlglot import exp, parse_one

LINTER = Linter(config=FluffConfig(overrides={"dialect": "snowflake", "templater": "raw"}))


def misplaced_exists(sql: str) -> bool:
    """Snowflake is sure to evaluate a correlated EXISTS only as an ANDed term of WHERE."""
    for node in parse_one(sql, read="snowflake").find_all(exp.Exists) if "EXISTS (" in sql else []:
        parent = node.parent.parent if isinstance(node.parent, exp.Not) else node.parent
        while isinstance(parent, (exp.And, exp.Paren)):
            parent = parent.parent
        if not isinstance(parent, exp.Where):
            return True
    return False


def complaint(line: str) -> str:
    sql = json.loads(line)
    if violations := LINTER.parse_string(sql + "\n").violations:
        return json.dumps(f"{violations[0].desc()}\n{sql}") + "\n"
    return json.dumps(f"unsupported subquery type\n{sql}") + "\n" if misplaced_exists(sql) else ""


if __name__ == "__main__":
    with Pool(2) as pool:
        sys.stdout.writelines(pool.imap(complaint, sys.stdin))
