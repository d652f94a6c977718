package dev.serac.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** How a table's rows are grouped into files. */
public record PartitionSpec(int id, List<PartitionField> fields) implements Serializable {
  public static final int FIRST_FIELD_ID = 1000;
  public static final PartitionSpec UNPARTITIONED = new PartitionSpec(0, List.of());

  public PartitionSpec {
    fields = List.copyOf(fields);
  }

  /** Version 1 keeps a dropped field as void, so only other fields count. */
  public boolean isPartitioned() {
    return fields.stream().anyMatch(field -> field.transform() != Plain.VOID);
  }

  /** A tuple's values as URL-encoded {@code name=value} pairs, as in paths and summaries. */
  public List<String> toPairs(StructType partitionType, Partition partition) {
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      String value =
          field.transform().toText(partitionType.fields().get(i).type(), partition.values().get(i));
      pairs.add(URLEncoder.encode(field.name(), UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
    }
    return pairs;
  }

  /**
   * The type of this spec's tuples.
   *
   * @param sources a schema that holds the source columns; for an old spec, dropped ones too
   */
  public StructType partitionType(Schema sources) {
    return new StructType(
        fields.stream()
            .map(
                field -> {
                  Type source =
                      sources
                          .find(field.sourceId())
                          .map(path -> path.field().type())
                          .orElse(Primitive.UNKNOWN);
                  return Field.optional(
                      field.fieldId(), field.name(), field.transform().resultType(source));
                })
            .toList());
  }
}
