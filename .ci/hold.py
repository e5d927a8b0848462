"""Hold a level that is below a hearing check's targets. The check's line for one set comes on standard input.

python hold.py heard=92,90,84 wrong=0 player=3: the least shares heard, in percent, and the most of each kind obeyed.
"""

import re
import sys

report = sys.stdin.read()
print(report, end="")
limits = dict(argument.split("=") for argument in sys.argv[1:])
if not (found := re.search(r"heard ([^;]+);", report)):
    sys.exit("There are no figures.")
least = limits.pop("heard").split(",")
if any(int(share) < int(wanted) for share, wanted in zip(re.findall(r"\d+", found[1]), least, strict=True)):
    sys.exit(f"At least {', '.join(least)} percent must be heard.")
obeyed = dict(re.findall(r"(\w+) (\d+)/", report))
for kind, most in limits.items():
    if int(obeyed[kind]) > int(most):
        sys.exit(f"At most {most} of the kind `{kind}` may be obeyed.")
