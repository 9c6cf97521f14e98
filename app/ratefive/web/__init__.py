"""The web application: HTTP only. What the product does is in `ratefive.services`."""

from apiflask import APIFlask
from threadpoolctl import threadpool_limits

from ratefive import logs, resources
from ratefive.memory import collect_seldom, reuse_scratch_memory
from ratefive.services.site import open_site
from ratefive.settings import Settings
from ratefive.web import (
    admin,
    api,
    charts,
    explore,
    exports,
    feeds,
    films,
    health,
    import_reports,
    imports,
    library,
    members,
    my_ratings,
    nights,
    people,
    picks,
    profile,
    rate,
    viewings,
)
from ratefive.web.middleware import errors, proxies, security
from ratefive.web.middleware.request_log import LoggedApp
from ratefive.web.templating import caching, filters, nouns

BLUEPRINTS = (
    rate,
    picks,
    viewings,
    nights,
    films,
    library,
    people,
    explore,
    my_ratings,
    import_reports,
    imports,
    exports,
    feeds,
    members,
    profile,
    admin,
    api,
    charts,
    health,
)


def create_app(settings: Settings | None = None) -> APIFlask:
    settings = settings or Settings.from_environment()
    logs.install(settings)
    collect_seldom()
    reuse_scratch_memory()
    site = open_site(settings)
    threadpool_limits(1)  # the workers already fill the cores, and BLAS's idle threads spin
    app = LoggedApp(
        "ratefive",
        title="Rate Five",
        version="1",
        docs_path=None,  # its viewers load scripts from other hosts
        template_folder=str(resources.TEMPLATES),
        static_folder=str(resources.STATIC),
    )
    app.extensions["site"] = site
    app.jinja_environment = caching.FlatEnvironment
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}

    proxies.name_sub_path_in_openapi(app)
    security.install(app, site)
    errors.install(app)
    caching.install(app)
    filters.install(app)
    nouns.install(app)
    for module in BLUEPRINTS:
        app.register_blueprint(module.blueprint)

    return app
