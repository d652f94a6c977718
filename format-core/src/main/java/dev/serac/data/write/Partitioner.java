package dev.serac.data.write;

import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.BytesDictionary;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.LongDictionary;
import dev.serac.vector.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers partitions from 0 as they appear, boxing a tuple only the first time it is seen. */
final class Partitioner {
  private final PartitionSpec spec;
  private final Schema schema;
  private final List<Part> parts = new ArrayList<>();
  private final List<Partition> partitions = new ArrayList<>();
  private final Map<Partition, Integer> numbers = new HashMap<>();

  /** The number of each distinct tuple. Two, such as two NaNs, can be one partition. */
  private final IntColumn tupleNumbers = new IntColumn();

  /** One partition field, with ids for its values and for the tuples that end at it. */
  private record Part(
      int position, BytesDictionary bytes, LongDictionary longs, LongDictionary tuples) {
    /** Replaces the id of each row's tuple so far by that of the tuple with this field added. */
    void extend(Column values, int[] tupleIds) {
      int[] present = Rows.withoutNulls(values, Rows.range(0, tupleIds.length));
      int[] valueIds = new int[present.length];
      long[] keys = new long[tupleIds.length];
      if (values instanceof BytesColumn column) {
        bytes.idsOf(column, present, 0, present.length, valueIds, 0);
      } else {
        for (int i = 0; i < present.length; i++) {
          keys[i] =
              values instanceof IntColumn ints
                  ? ints.values()[present[i]]
                  : ((LongColumn) values).values()[present[i]];
        }
        longs.idsOf(keys, present.length, valueIds);
      }
      for (int row = 0; row < tupleIds.length; row++) {
        keys[row] = (long) tupleIds[row] << Integer.SIZE;
      }
      for (int i = 0; i < present.length; i++) {
        keys[present[i]] += valueIds[i] + 1L;
      }
      tuples.idsOf(keys, keys.length, tupleIds);
    }
  }

  Partitioner(PartitionSpec spec, Schema schema) {
    this.spec = spec;
    this.schema = schema;
    for (int i = 0; i < spec.fields().size(); i++) {
      if (spec.fields().get(i).transform() != Plain.VOID) {
        parts.add(new Part(i, new BytesDictionary(), new LongDictionary(), new LongDictionary()));
      }
    }
  }

  Partition partition(int number) {
    return partitions.get(number);
  }

  int numberOf(Partition partition) {
    return numbers.computeIfAbsent(
        partition,
        added -> {
          partitions.add(added);
          return partitions.size() - 1;
        });
  }

  /** The number of each row's partition. */
  int[] numbersOf(Batch batch) {
    int[] ids = new int[batch.size()];
    List<Column> values = new ArrayList<>();
    for (Part part : parts) {
      values.add(transform(spec.fields().get(part.position()), batch));
      part.extend(values.get(values.size() - 1), ids);
    }
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] == tupleNumbers.size()) {
        tupleNumbers.append(numberOf(tuple(values, row)));
      }
      ids[row] = tupleNumbers.values()[ids[row]];
    }
    return ids;
  }

  private Column transform(PartitionField field, Batch batch) {
    Type source = schema.require(field.sourceId()).field().type();
    return field.transform().apply(source, batch.column(schema, field.sourceId()));
  }

  private Partition tuple(List<Column> values, int row) {
    List<Field> types = spec.partitionType(schema).fields();
    @Nullable Object[] tuple = new Object[types.size()];
    for (int i = 0; i < parts.size(); i++) {
      int position = parts.get(i).position();
      tuple[position] = ColumnValues.get(values.get(i), types.get(position).type(), row);
    }
    return Partition.of(spec.id(), tuple);
  }
}
