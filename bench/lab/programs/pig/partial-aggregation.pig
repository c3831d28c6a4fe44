visits = LOAD '$visits' USING PigStorage('|') AS (
  visitor:chararray, url:chararray, day:chararray, revenue:double,
  agent:chararray, country:chararray, word:chararray, seconds:int);
visitors = GROUP visits BY visitor;
totals = FOREACH visitors GENERATE group, COUNT(visits), SUM(visits.revenue);
STORE totals INTO '$output';
