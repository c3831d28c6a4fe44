visits = LOAD '$visits' USING PigStorage('|') AS (
  visitor:chararray, url:chararray, day:chararray, revenue:double,
  agent:chararray, country:chararray, word:chararray, seconds:int);
agents = GROUP visits BY agent;
longest = FOREACH agents {
  ordered = ORDER visits BY seconds DESC;
  first = LIMIT ordered 10;
  visitors = DISTINCT visits.visitor;
  GENERATE group, COUNT(visitors), first;
};
STORE longest INTO '$output';
