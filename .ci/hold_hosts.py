"""Hold a level that is below the targets of check_hosts.py, whose line for one set comes on standard input.

python hold_hosts.py QUIET ONE_PLAYER UPROAR WRONG: the least shares heard, in percent, and the most wrong commands.
"""

import re
import sys

*least, most_wrong = map(int, sys.argv[1:])
report = sys.stdin.read()
print(report, end="")
found = re.search(r"heard (\d+)%, (\d+)%, (\d+)%;.* wrong (\d+)/", report)
if not found:
    sys.exit("There are no figures.")
*heard, wrong = map(int, found.groups())
if wrong > most_wrong or any(share < wanted for share, wanted in zip(heard, least, strict=True)):
    sys.exit(f"At least {least} percent must be heard, with at most {most_wrong} wrong.")
