DROP TABLE IF EXISTS visits_by_country;
CREATE EXTERNAL TABLE visits_by_country (
  visitor STRING, url STRING, visited STRING, revenue DOUBLE, agent STRING, word STRING, duration INT)
PARTITIONED BY (country STRING) STORED AS ORC LOCATION '${output}';
INSERT OVERWRITE TABLE visits_by_country PARTITION (country)
SELECT visitor, url, visited, revenue, agent, word, duration, country FROM visits;
