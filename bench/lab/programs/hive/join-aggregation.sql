INSERT OVERWRITE DIRECTORY '${output}'
SELECT p.topic, v.country, count(*), avg(v.duration), min(v.visited)
FROM visits v LEFT JOIN pages p ON v.url = p.url GROUP BY p.topic, v.country;
