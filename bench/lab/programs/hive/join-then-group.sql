INSERT OVERWRITE DIRECTORY '${output}'
SELECT p.topic, count(*), sum(v.revenue), max(v.visitor) FROM visits v JOIN pages p ON v.url = p.url GROUP BY p.topic;
