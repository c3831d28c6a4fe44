"""A mapper that counts its split's words in a dict."""
import sys
from collections import Counter

counts = Counter()
for line in sys.stdin:
    counts.update(line.split())
for word, count in counts.items():
    sys.stdout.write(f"{word}\t{count}\n")
