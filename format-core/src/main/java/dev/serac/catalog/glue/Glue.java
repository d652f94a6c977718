package dev.serac.catalog.glue;

import dev.serac.catalog.Backoff;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.aws.AwsAccess;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DatabaseInput;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.OperationTimeoutException;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;
import software.amazon.awssdk.services.glue.model.UpdateTableRequest;

/** The calls to one Glue catalog. One that creates or updates a table is never sent twice. */
final class Glue implements AutoCloseable {
  private static final AwsRequestOverrideConfiguration ONCE =
      AwsRequestOverrideConfiguration.builder().addPlugin(AwsAccess.SEND_ONCE).build();

  private final GlueClient client;
  private final @Nullable String id;
  private final boolean skipsArchive;

  Glue(Settings settings) {
    settings.refuse(
        "Use Glue's REST endpoint, which vends Lake Formation's credentials.",
        "glue.lakeformation-enabled");
    this.id = settings.findText("glue.id").orElse(null);
    this.skipsArchive = settings.flag("glue.skip-archive", true);
    AwsAccess access = new AwsAccess(settings, "glue");
    try {
      this.client =
          access.locate(GlueClient.builder()).credentialsProvider(access.credentials()).build();
    } catch (SdkException e) {
      throw SeracException.invalid(
              "Cannot set up a Glue client. Check client.region. %s", e.getMessage())
          .causedBy(e);
    }
  }

  List<Database> databases() {
    return call(
        "list databases",
        glue ->
            glue.getDatabasesPaginator(request -> request.catalogId(id)).stream()
                .flatMap(page -> page.databaseList().stream())
                .toList());
  }

  Optional<Database> database(String name) {
    return find(
        "read database " + name,
        glue -> glue.getDatabase(request -> request.catalogId(id).name(name)).database());
  }

  /** Returns false if the name is taken. */
  boolean create(DatabaseInput database) {
    return change(
        "create database " + database.name(),
        glue -> glue.createDatabase(request -> request.catalogId(id).databaseInput(database)),
        AlreadyExistsException.class::isInstance);
  }

  void update(DatabaseInput database) {
    call(
        "alter database " + database.name(),
        glue ->
            glue.updateDatabase(
                request -> request.catalogId(id).name(database.name()).databaseInput(database)));
  }

  boolean delete(String database) {
    return find(
            "drop database " + database,
            glue -> glue.deleteDatabase(request -> request.catalogId(id).name(database)))
        .isPresent();
  }

  List<Table> tables(String database) {
    return call(
        "list " + database,
        glue ->
            glue
                .getTablesPaginator(request -> request.catalogId(id).databaseName(database))
                .stream()
                .flatMap(page -> page.tableList().stream())
                .toList());
  }

  Optional<Table> table(String database, String name) {
    return find(
        "read " + database + "." + name,
        glue ->
            glue.getTable(request -> request.catalogId(id).databaseName(database).name(name))
                .table());
  }

  /** Returns false if the name is taken. */
  boolean create(String database, TableInput table) {
    return change(
        "create " + database + "." + table.name(),
        glue ->
            glue.createTable(
                request ->
                    request
                        .catalogId(id)
                        .databaseName(database)
                        .tableInput(table)
                        .overrideConfiguration(ONCE)),
        AlreadyExistsException.class::isInstance);
  }

  /** Returns false if the entry has changed since it was read, or Glue is too busy to look. */
  boolean update(Table read, TableInput next) {
    UpdateTableRequest request =
        UpdateTableRequest.builder()
            .catalogId(id)
            .databaseName(read.databaseName())
            .tableInput(next)
            .versionId(read.versionId())
            .skipArchive(skipsArchive)
            .overrideConfiguration(ONCE)
            .build();
    return change(
        "commit to " + read.databaseName() + "." + read.name(),
        glue -> glue.updateTable(request),
        e -> {
          if (e.isThrottlingException()) {
            Backoff.whenThrottled(Duration.ZERO);
          }
          return e instanceof ConcurrentModificationException || e.isThrottlingException();
        });
  }

  boolean delete(String database, String table) {
    return find(
            "drop " + database + "." + table,
            glue ->
                glue.deleteTable(
                    request -> request.catalogId(id).databaseName(database).name(table)))
        .isPresent();
  }

  private <T> Optional<T> find(String action, Function<GlueClient, T> request) {
    return call(
        action,
        glue -> {
          try {
            return Optional.of(request.apply(glue));
          } catch (EntityNotFoundException absent) {
            return Optional.empty();
          }
        });
  }

  private boolean change(
      String action, Consumer<GlueClient> request, Predicate<AwsServiceException> lost) {
    return call(
        action,
        glue -> {
          try {
            request.accept(glue);
            return true;
          } catch (AwsServiceException e) {
            if (lost.test(e)) {
              return false;
            }
            throw e;
          }
        });
  }

  private <T> T call(String action, Function<GlueClient, T> request) {
    try {
      return request.apply(client);
    } catch (SdkException e) {
      // Glue gives a time-out the status of a refusal, though the work may go on.
      boolean refused =
          e instanceof AwsServiceException reply
              && reply.statusCode() / 100 == 4
              && !(e instanceof OperationTimeoutException);
      throw refused
          ? SeracException.invalid("Cannot %s in Glue: %s", action, e).causedBy(e)
          : SeracException.io(action, "in Glue", e);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
