"""The entry for a WSGI server: `gunicorn --threads 24 mapperlab.wsgi:application`.

Options come from `MAPPERLAB_*` variables.
"""

import sys

from mapperlab.app import create_app
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.storage.password import announcement
from mapperlab.core.service.warm import warm_first_graph, warm_first_upload
from mapperlab.core.service.workspace import Workspace

# Only the WSGI server knows where it listens, so assume that others can reach it.
_workspace = Workspace(ServerOptions.from_environment().replace(host="0.0.0.0"))
if _line := announcement(_workspace.options, _workspace.store):
    print(_line, file=sys.stderr, flush=True)

application = create_app(_workspace).server
warm_first_graph()
warm_first_upload()
