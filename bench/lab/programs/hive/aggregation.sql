INSERT OVERWRITE DIRECTORY '${output}'
SELECT visitor, count(*), sum(revenue), max(duration) FROM visits GROUP BY visitor;
