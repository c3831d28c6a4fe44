package lab;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/** Writes seeded, skewed input data. Usage: KIND FILE MEGABYTES SEED */
public final class Generate {
  static final int PAGES = 400_000;
  static final String[] COUNTRIES = {"USA", "IND", "BRA", "DEU", "JPN", "GBR", "FRA", "CAN", "MEX", "KOR", "ITA", "ESP"};
  static final String[] AGENTS = {"Mozilla/5.0 (X11; Linux x86_64)", "Mozilla/5.0 (Windows NT 10.0; Win64)", "Opera/9.80",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0)", "curl/8.4.0"};
  static SplittableRandom random;
  static final long[] recent = new long[512];

  public static void main(String[] args) throws IOException {
    String kind = args[0];
    long wanted = (long) (Double.parseDouble(args[2]) * (1 << 20));
    random = new SplittableRandom(Long.parseLong(args[3]));
    StringBuilder line = new StringBuilder();
    try (OutputStream out = new BufferedOutputStream(new FileOutputStream(args[1]), 1 << 20)) {
      for (long written = 0, row = 0; !kind.equals("pages") || row < PAGES; row++) {
        line.setLength(0);
        switch (kind) {
          case "text": case "articles": text(line); break;
          case "visits": visit(line); break;
          case "edges": case "links": edge(line); break;
          case "counts": count(line); break;
          case "itemsets": itemset(line); break;
          case "tera": tera(line, row); break;
          case "pages": page(line, row + 1); break;
          default: throw new IllegalArgumentException("no such data: " + kind);
        }
        written += line.append('\n').length();
        if (written > wanted) break;
        out.write(line.toString().getBytes(StandardCharsets.ISO_8859_1));
      }
    }
  }

  /** A rank from 1 to n with probability falling as rank^-exponent, by inverting the continuous distribution. */
  static long zipf(long n, double exponent) {
    double e = 1 - exponent;
    return (long) Math.pow(1 + random.nextDouble() * (Math.pow(n + 1, e) - 1), 1 / e);
  }

  static long mix(long x) {
    x = (x ^ (x >>> 30)) * 0xbf58476d1ce4e5b9L;
    x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
    return (x ^ (x >>> 31)) >>> 1;
  }

  /** Rarer words are longer, as in natural language. */
  static void word(StringBuilder line, long rank) {
    long letters = mix(rank);
    int length = 3 + (64 - Long.numberOfLeadingZeros(rank)) / 3 + (int) (letters % 3);
    for (int i = 0; i < length; i++) line.append((char) ('a' + (letters /= 26) % 26));
  }

  /** Words come in bursts: one in six repeats a recent one. */
  static void text(StringBuilder line) {
    for (int words = 4 + random.nextInt(30); words > 0; words--) {
      int slot = random.nextInt(recent.length);
      if (recent[slot] == 0 || random.nextInt(6) > 0) recent[slot] = zipf(20_000_000, 1.12);
      word(line, recent[slot]);
      if (words > 1) line.append(' ');
    }
  }

  static void url(StringBuilder line, long page) {
    word(line.append("http://www."), 1 + page % 5000);
    line.append(".example/").append(page).append(".html");
  }

  static void visit(StringBuilder line) {
    long ip = mix(zipf(2_000_000, 0.85));
    line.append(ip & 255).append('.').append(ip >> 8 & 255).append('.').append(ip >> 16 & 255).append('.').append(ip >> 24 & 255);
    url(line.append('|'), zipf(PAGES, 1.08));
    line.append("|2024-").append(1 + random.nextInt(12)).append('-').append(1 + random.nextInt(28));
    line.append('|').append(random.nextInt(500)).append('.').append(random.nextInt(1000));
    line.append('|').append(AGENTS[random.nextInt(AGENTS.length)]);
    line.append('|').append(COUNTRIES[(int) zipf(COUNTRIES.length, 1.1) - 1]);
    word(line.append('|'), zipf(100_000, 1.05));
    line.append('|').append(1 + random.nextInt(600));
  }

  /** Follower and followed; one edge in five answers a recent one. */
  static void edge(StringBuilder line) {
    int slot = random.nextInt(recent.length);
    long from = mix(zipf(40_000_000, 0.6)) % 900_000_000, to = mix(zipf(40_000_000, 0.95)) % 900_000_000;
    if (recent[slot] != 0 && random.nextInt(5) == 0) {
      from = recent[slot] & 0xffffffffL;
      to = recent[slot] >>> 32;
      recent[slot] = 0;
    } else recent[slot] = from << 32 | to;
    line.append(from).append('\t').append(to);
  }

  /** A word, a document, and how often the one is in the other. */
  static void count(StringBuilder line) {
    word(line, zipf(5_000_000, 1.02));
    url(line.append('\t'), 1 + random.nextInt(PAGES));
    line.append('\t').append(zipf(500, 2));
  }

  /** Five items, of which the first four are one of a skewed set of baskets. */
  static void itemset(StringBuilder line) {
    long basket = zipf(3_000_000, 0.8);
    for (int i = 0; i < 4; i++) line.append("item").append(mix(basket * 4 + i) % 1_000_000).append(',');
    line.append("item").append(zipf(1_000_000, 0.5));
  }

  /** 100 bytes: a random 10-byte key, the row number, and filler that compresses as TeraGen's does. */
  static void tera(StringBuilder line, long row) {
    for (int i = 0; i < 10; i++) line.append((char) (' ' + random.nextInt(95)));
    line.append(row + 1_000_000_000_000L);
    while (line.length() < 99) {
      char c = (char) ('A' + random.nextInt(16));
      line.append(c).append(c).append(c).append(c);
    }
  }

  static void page(StringBuilder line, long page) {
    url(line, page);
    word(line.append('\t'), zipf(20_000, 0.7));
    word(line.append('/'), zipf(1_000_000, 0.7));
  }
}
