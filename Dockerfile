FROM python:3.13-slim

ENV PIP_NO_CACHE_DIR=1 PIP_ONLY_BINARY=:all: PATH=/opt/ratefive/bin:$PATH
RUN python -m venv /opt/ratefive

# The requirements come first, so that a change to the code doesn't install them again.
COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src/
RUN pip install --no-deps /src

# A new volume takes its owner from this folder.
RUN install --directory --owner 10001 --group 10001 --mode 700 /data
VOLUME /data
# The install is read-only, so numba keeps its compiled code in the volume.
ENV RATEFIVE_HOME=/data HOME=/data NUMBA_CACHE_DIR=/data/numba-cache
USER 10001:10001

EXPOSE 8000
# The first start loads the starter data and trains before /healthz answers 200.
HEALTHCHECK --interval=30s --timeout=10s --start-period=5m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["ratefive", "serve", "--host", "0.0.0.0"]
