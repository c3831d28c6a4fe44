visits = LOAD '$visits' USING PigStorage('|') AS (
  visitor:chararray, url:chararray, day:chararray, revenue:double,
  agent:chararray, country:chararray, word:chararray, seconds:int);
pages = LOAD '$pages' AS (url:chararray, topic:chararray);
joined = JOIN visits BY url, pages BY url USING 'replicated';
sales = FOREACH joined GENERATE SUBSTRING(topic, 0, 2) AS section, revenue;
sections = GROUP sales BY section;
totals = FOREACH sections GENERATE group, SUM(sales.revenue);
STORE totals INTO '$output';
