package dev.serac.metadata;

import dev.serac.error.SeracException;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every schema, spec and sort order that a table has had, and the ids that they used up. */
record Layout(
    Versioned<Schema> schemas,
    Versioned<PartitionSpec> specs,
    Versioned<SortOrder> orders,
    int lastColumnId,
    int lastPartitionId)
    implements Serializable {

  static final Layout EMPTY =
      new Layout(
          new Versioned<>("schema", Map.of(), -1),
          new Versioned<>("partition spec", Map.of(), -1),
          new Versioned<>("sort order", Map.of(), -1),
          0,
          PartitionSpec.FIRST_FIELD_ID - 1);

  /** The versions of one thing by id, of which one is current. */
  record Versioned<T>(String noun, Map<Integer, T> byId, int currentId) implements Serializable {
    T current() {
      return get(currentId);
    }

    T get(int id) {
      T version = byId.get(id);
      if (version == null) {
        throw SeracException.corrupt(
            "The table has no %s with id %d, only %s.", noun, id, byId.keySet());
      }
      return version;
    }

    List<T> all() {
      return List.copyOf(byId.values());
    }

    int nextId() {
      return byId.keySet().stream().max(Comparator.naturalOrder()).orElse(-1) + 1;
    }

    Versioned<T> add(int id, T version) {
      Map<Integer, T> more = new LinkedHashMap<>(byId);
      T taken = more.put(id, version);
      if (taken != null && !taken.equals(version)) {
        throw SeracException.invalid("The table already has another %s with id %d.", noun, id);
      }
      return new Versioned<>(noun, more, currentId);
    }

    Versioned<T> select(int id) {
      return new Versioned<>(noun, byId, id);
    }

    Versioned<T> remove(Set<Integer> ids) {
      if (ids.contains(currentId)) {
        throw SeracException.invalid("Cannot remove %s %d, which is current.", noun, currentId);
      }
      Map<Integer, T> fewer = new LinkedHashMap<>(byId);
      fewer.keySet().removeAll(ids);
      return new Versioned<>(noun, fewer, currentId);
    }
  }

  Layout apply(Change change) {
    if (change instanceof Change.AddSchema add) {
      return withSchemas(schemas.add(add.schema().id(), add.schema()))
          .withIdsUsed(add.schema().highestFieldId(), 0);
    } else if (change instanceof Change.SetCurrentSchema set) {
      return withSchemas(schemas.select(set.schemaId()));
    } else if (change instanceof Change.RemoveSchemas remove) {
      return withSchemas(schemas.remove(remove.schemaIds()));
    } else if (change instanceof Change.AddSpec add) {
      int highest = add.spec().fields().stream().mapToInt(PartitionField::fieldId).max().orElse(0);
      return withSpecs(specs.add(add.spec().id(), add.spec())).withIdsUsed(0, highest);
    } else if (change instanceof Change.SetDefaultSpec set) {
      return withSpecs(specs.select(set.specId()));
    } else if (change instanceof Change.RemoveSpecs remove) {
      return withSpecs(specs.remove(remove.specIds()));
    } else if (change instanceof Change.AddSortOrder add) {
      return withOrders(orders.add(add.sortOrder().id(), add.sortOrder()));
    }
    return withOrders(orders.select(((Change.SetDefaultSortOrder) change).sortOrderId()));
  }

  void checkCurrentExist() {
    List.of(schemas, specs, orders).forEach(Versioned::current);
  }

  Layout withIdsUsed(int columnId, int partitionId) {
    return new Layout(
        schemas,
        specs,
        orders,
        Math.max(lastColumnId, columnId),
        Math.max(lastPartitionId, partitionId));
  }

  private Layout withSchemas(Versioned<Schema> changed) {
    return new Layout(changed, specs, orders, lastColumnId, lastPartitionId);
  }

  private Layout withSpecs(Versioned<PartitionSpec> changed) {
    return new Layout(schemas, changed, orders, lastColumnId, lastPartitionId);
  }

  private Layout withOrders(Versioned<SortOrder> changed) {
    return new Layout(schemas, specs, changed, lastColumnId, lastPartitionId);
  }

  /** The current schema with every dropped field put back, optional and in its last type. */
  Schema allFields() {
    Schema all = schemas.current();
    List<Schema> newestFirst = new ArrayList<>(schemas.byId().values());
    newestFirst.sort(Comparator.comparingInt(Schema::id).reversed());
    for (Schema old : newestFirst) {
      Set<Integer> known = new HashSet<>();
      all.paths().forEach(path -> known.add(path.field().id()));
      if (old.paths().stream().anyMatch(path -> !known.contains(path.field().id()))) {
        StructType union = (StructType) union(all.struct(), old.struct(), known);
        all = new Schema(all.id(), union, all.identifierFieldIds());
      }
    }
    return all;
  }

  private static Type union(Type type, Type old, Set<Integer> known) {
    if (type.kind() != old.kind()) {
      return type;
    }
    Map<Integer, Field> fields = new LinkedHashMap<>();
    Set<String> names = new HashSet<>();
    for (Field field : type.children()) {
      fields.put(field.id(), field);
      names.add(field.name());
    }
    for (Field gone : old.children()) {
      Field kept = fields.get(gone.id());
      if (kept != null) {
        fields.put(kept.id(), kept.withType(union(kept.type(), gone.type(), known)));
      } else if (type instanceof StructType && isAllUnknown(gone, known)) {
        String name = names.add(gone.name()) ? gone.name() : gone.name() + "_" + gone.id();
        fields.put(gone.id(), gone.withName(name).withRequired(false));
      }
    }
    return type.withChildren(List.copyOf(fields.values()));
  }

  /** Early writers' REPLACE TABLE numbered fields afresh, so an id may turn up in two places. */
  private static boolean isAllUnknown(Field field, Set<Integer> known) {
    return !known.contains(field.id())
        && field.type().children().stream().allMatch(child -> isAllUnknown(child, known));
  }
}
