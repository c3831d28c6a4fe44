"""A reducer that adds up each key's values, and holds one sum."""
import sys

current, total = None, 0.0
for line in sys.stdin:
    key, value = line.split("\t")
    if key != current:
        if current is not None:
            sys.stdout.write(f"{current}\t{total}\n")
        current, total = key, 0.0
    total += float(value)
if current is not None:
    sys.stdout.write(f"{current}\t{total}\n")
