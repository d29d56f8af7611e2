FROM python:3.13-slim

# On a processor unlike the build's, numba compiles again, so its folder stays writable.
ENV MAPPERLAB_HOST=0.0.0.0 \
    MAPPERLAB_PORT=8050 \
    MAPPERLAB_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/home/mapperlab/kernels

RUN useradd --create-home --uid 10001 mapperlab && install -d -m 700 -o mapperlab /data

# The extras, as in --build-arg EXTRAS=[dask,umap]
ARG EXTRAS=""
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir "/source${EXTRAS}"

USER 10001
WORKDIR /home/mapperlab
RUN python -m mapperlab.core.service.warm

VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=120s \
    CMD python -c "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:$MAPPERLAB_PORT/healthz')"
CMD ["mapperlab", "serve", "--no-browser"]
