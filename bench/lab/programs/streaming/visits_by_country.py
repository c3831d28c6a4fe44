"""A mapper that holds nothing."""
import sys

for line in sys.stdin:
    fields = line.split("|")
    sys.stdout.write(f"{fields[5]}\t{fields[3]}\t{fields[0]}\t{fields[1]}\n")
