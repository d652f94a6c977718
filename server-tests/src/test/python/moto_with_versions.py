"""moto's server, with the check of VersionId that Glue's UpdateTable makes and moto leaves out."""

import threading

from moto.core.exceptions import JsonRESTError
from moto.glue.responses import GlueResponse
from moto.server import main

LOCK = threading.Lock()
update_unchecked = GlueResponse.update_table


def update_table(self):
    request = self.parameters
    with LOCK:
        table = self.glue_backend.get_table(request["DatabaseName"], request["TableInput"]["Name"])
        current = table.as_dict()["VersionId"]
        if request.get("VersionId", current) != current:
            raise JsonRESTError("ConcurrentModificationException", "The table has another version")
        return update_unchecked(self)


GlueResponse.update_table = update_table
main()
