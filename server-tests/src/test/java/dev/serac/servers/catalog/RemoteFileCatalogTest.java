package dev.serac.servers.catalog;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.CatalogContract;
import dev.serac.catalog.Catalogs;
import dev.serac.loopback.Seaweed;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The file catalog on each kind of shared storage. */
@Tag("external")
class RemoteFileCatalogTest {
  private abstract static class Contract extends CatalogContract {
    private final Catalog catalog;

    Contract(Map<String, String> storage, String root) {
      Map<String, String> files =
          Map.of("type", "hadoop", "warehouse", root + "/" + Servers.newName());
      catalog = Catalogs.open("files", new Settings(storage).with(files), Servers.HADOOP);
    }

    @Override
    protected Catalog catalog() {
      return catalog;
    }

    @Override
    protected boolean canRename() {
      return false;
    }

    @Override
    protected boolean storesNamespaceProperties() {
      return false;
    }
  }

  @Nested
  class OnS3 extends Contract {
    OnS3() {
      super(Seaweed.sdkSettings(Servers.seaweed().directUrl()), "s3://" + Seaweed.BUCKET);
    }
  }

  @Nested
  class OnS3a extends Contract {
    OnS3a() {
      super(Seaweed.s3aSettings(Servers.seaweed().directUrl()), "s3a://" + Seaweed.BUCKET);
    }
  }

  @Nested
  class OnHdfs extends Contract {
    OnHdfs() {
      super(Map.of(), Servers.hdfs());
    }
  }
}
