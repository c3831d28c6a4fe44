visits = LOAD '$visits' USING PigStorage('|') AS (
  visitor:chararray, url:chararray, day:chararray, revenue:double,
  agent:chararray, country:chararray, word:chararray, seconds:int);
countries = GROUP visits BY country;
shares = FOREACH countries GENERATE SUM(visits.revenue) AS total, FLATTEN(visits);
STORE shares INTO '$output';
