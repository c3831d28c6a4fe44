"""A reducer that lists a key's values to find their median."""
import sys
from itertools import groupby

rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
for key, group in groupby(rows, key=lambda row: row[0]):
    visits = sorted((float(revenue), visitor, url) for _, revenue, visitor, url in group)
    print(key, *visits[len(visits) // 2], sep="\t")
    del visits
