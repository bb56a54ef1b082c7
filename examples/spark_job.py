"""Add a column of entities to a Spark table of texts. Each worker loads the model once.

python examples/spark_job.py TEXT_FILE OUTPUT_FOLDER [MODEL]

On a cluster, use spark-submit, with nerkit and the model's folder on every machine.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import tee

from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql.functions import lit

import nerkit

# The fields of nerkit's Entity, in order.
ENTITIES = "array<struct<start:int, end:int, label:string, text:string, score:double, id:string>>"


def with_entities(table: DataFrame, column: str, model: str | None = None) -> DataFrame:
    # Spark already runs a worker for each core, so each tagger gets one thread.
    tagger = table.sparkSession.sparkContext.broadcast(nerkit.load(model, threads=1))

    def tag(partition: Iterable[Row]) -> Iterator[tuple]:
        rows, again = tee(partition)
        found = tagger.value.stream(row[column] or "" for row in again)
        return ((*row, entities) for row, entities in zip(rows, found, strict=True))

    schema = table.select("*", lit(None).cast(ENTITIES).alias("entities")).schema
    return table.rdd.mapPartitions(tag).toDF(schema)


def main(source: str, target: str, model: str | None = None) -> None:
    with SparkSession.builder.appName("nerkit").getOrCreate() as spark:
        texts = spark.read.text(source).withColumnRenamed("value", "text")
        with_entities(texts, "text", model).write.json(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
