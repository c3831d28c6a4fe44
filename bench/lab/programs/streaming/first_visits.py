"""A mapper that keeps a set of the visitors that it has seen, and passes on the first visit of each."""
import sys

seen = set()
for line in sys.stdin:
    fields = line.split("|")
    if fields[0] not in seen:
        seen.add(fields[0])
        sys.stdout.write(f"{fields[4]}\t{fields[0]}\t{fields[1]}\t{fields[2]}\n")
