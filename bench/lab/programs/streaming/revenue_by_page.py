"""A mapper that holds nothing."""
import sys

for line in sys.stdin:
    fields = line.split("|")
    sys.stdout.write(f"{fields[1]}\t{fields[3]}\n")
