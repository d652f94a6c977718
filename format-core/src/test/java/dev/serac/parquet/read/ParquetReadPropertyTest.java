package dev.serac.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.filter.ValueSet;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.parquet.write.ApacheParquet;
import dev.serac.parquet.write.SampleRows;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.storage.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas, layouts, projections, splits and filters, on parquet-java's files and ours. */
class ParquetReadPropertyTest {
  private static final Field ORDINAL = Field.required(1000, "ordinal", Primitive.LONG);

  private Random random;
  private Schema schema;
  private List<List<Object>> rows;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("serac.fuzz.tries", 40));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsExactlyTheMatchingRowsWithTheirPositions(int seed, @TempDir Path folder)
      throws IOException {
    random = new Random(seed * 7919L);
    SampleRows samples = new SampleRows(seed);
    StructType sampled = samples.struct(6, seed % 4);
    schema = Schema.of(new StructType(with(sampled.fields(), ORDINAL)));
    rows = new ArrayList<>();
    samples.rows(sampled, 900).forEach(row -> rows.add(with(row, (long) rows.size())));

    Map<String, String> layout = layout();
    TestFile ours = new TestFile(folder.resolve("ours")).write(schema.struct(), rows, layout);
    TestFile theirs = new TestFile(folder.resolve("theirs"));
    layout.put("write.parquet.page-version", oneOf(List.of("v1", "v2")));
    ApacheParquet.copy(ours.path(), theirs.path(), schema.struct(), layout);

    for (TestFile file : List.of(ours, theirs)) {
      assertThat(file.read(schema.struct())).isEqualTo(rows);
      for (int query = 0; query < 12; query++) {
        check(file, filter(2));
      }
    }
  }

  private Map<String, String> layout() {
    Map<String, String> layout = new HashMap<>();
    layout.put(
        "write.parquet.compression-codec",
        oneOf(List.of("zstd", "snappy", "gzip", "uncompressed")));
    layout.put("write.parquet.page-row-limit", oneOf(List.of("37", "200", "20000")));
    layout.put("write.parquet.page-size-bytes", oneOf(List.of("600", "1048576")));
    layout.put("write.parquet.dict-size-bytes", oneOf(List.of("700", "1048576")));
    layout.put("write.parquet.row-group-size-bytes", oneOf(List.of("9000", "134217728")));
    layout.put("write.parquet.bloom-filter-max-bytes", "4096");
    for (FieldPath path : filterable()) {
      if (path.field().type() != Primitive.BOOLEAN && random.nextBoolean()) {
        layout.put("write.parquet.bloom-filter-enabled.column." + path, "true");
      }
    }
    return layout;
  }

  private void check(TestFile file, Filter filter) throws IOException {
    List<Field> fields = schema.columns().stream().filter(field -> random.nextBoolean()).toList();
    StructType projection = new StructType(with(fields, ReservedFields.POSITION));
    List<List<Object>> expected = new ArrayList<>();
    for (int position = 0; position < rows.size(); position++) {
      List<Object> row = rows.get(position);
      if (matches(filter, row)) {
        List<Object> kept = fields.stream().map(f -> row.get(schema.columns().indexOf(f))).toList();
        expected.add(with(kept, (long) position));
      }
    }
    long length = Files.size(Path.of(file.path()));
    long cut = random.nextLong(length);
    List<List<Object>> actual = new ArrayList<>();
    for (InputFile.Range range :
        List.of(new InputFile.Range(0, cut), new InputFile.Range(cut, length - cut))) {
      int batchSize = oneOf(List.of(7, 128, 4096));
      actual.addAll(
          file.read(
              new ReadRequest(
                  projection,
                  filter,
                  Map.of(),
                  NameMapping.EMPTY,
                  range,
                  batchSize,
                  new ReadCounters())));
    }
    assertThat(actual).as("%s where %s", file.path(), filter).isEqualTo(expected);
  }

  private Filter filter(int depth) {
    int choice = random.nextInt(depth == 0 ? 6 : 9);
    if (choice >= 6) {
      Filter both = Filter.and(filter(depth - 1), filter(depth - 1));
      return choice == 6 ? both.not() : both;
    }
    FieldPath path = oneOf(filterable());
    Term term = Term.of(path);
    Object value = valueOf(path, oneOf(rows));
    if (value == null) {
      return choice < 3 ? term.isNull() : term.isNotNull();
    }
    return switch (choice) {
      case 0 -> term.equal(value);
      case 1 -> term.atLeast(value);
      case 2 -> term.lessThan(value);
      case 3 -> term.equalNullSafe(value).not();
      default -> term.in(Stream.generate(() -> valueOf(path, oneOf(rows))).limit(9).toList());
    };
  }

  private boolean matches(Filter filter, List<Object> row) {
    if (filter instanceof Predicate predicate) {
      Object value = valueOf(schema.require(predicate.term().fieldId()), row);
      return value == null ? predicate.matchesNull() : holds(predicate.values(), value);
    }
    if (filter instanceof Filter.Or or) {
      return or.parts().stream().anyMatch(part -> matches(part, row));
    }
    return filter instanceof Filter.And and
        ? and.parts().stream().allMatch(part -> matches(part, row))
        : filter == Truth.TRUE;
  }

  private static boolean holds(ValueSet set, Object value) {
    long rank = set.cuts().stream().filter(cut -> Values.compare(cut, value) <= 0).count();
    return set.startsInside() == (rank % 2 == 0);
  }

  private Object valueOf(FieldPath path, List<Object> row) {
    Object value = row;
    Type parent = schema.struct();
    for (Field step : path.steps()) {
      value = value == null ? null : ((List<?>) value).get(parent.children().indexOf(step));
      parent = step.type();
    }
    return value;
  }

  private List<FieldPath> filterable() {
    return schema.paths().stream()
        .filter(path -> !path.isRepeated() && path.field().type().isOrdered())
        .toList();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static <T> List<T> with(List<T> list, T last) {
    List<T> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }
}
