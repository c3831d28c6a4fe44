INSERT OVERWRITE DIRECTORY '${output}'
SELECT v.country, max(p.topic), sum(v.revenue) FROM visits v LEFT JOIN pages p ON v.url = p.url GROUP BY v.country;
