visits = LOAD '$visits' USING PigStorage('|') AS (
  visitor:chararray, url:chararray, day:chararray, revenue:double,
  agent:chararray, country:chararray, word:chararray, seconds:int);
pages = GROUP visits BY url;
totals = FOREACH pages GENERATE group AS url, SUM(visits.revenue) AS revenue;
ranked = ORDER totals BY revenue DESC;
STORE ranked INTO '$output';
