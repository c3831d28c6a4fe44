"""A mapper for Hadoop's `aggregate` reducer, which then holds each country's distinct visitors."""
import sys

for line in sys.stdin:
    fields = line.split("|")
    sys.stdout.write(f"UniqValueCount:{fields[5]}\t{fields[0]}\n")
