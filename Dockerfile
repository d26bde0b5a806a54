# One image for the gateway, Cognee and the bundled models. See compose.yaml.
FROM python:3.11-slim AS build

RUN python -m venv /opt/g6/venv
ENV PATH=/opt/g6/venv/bin:$PATH G6_RUNTIME_DIR=/opt/g6/runtime
COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY gateway /src/gateway
# The image is read-only when it runs, so bytecode is compiled now. The launcher installs for its
# own user alone; the image's user must be able to read it.
RUN --mount=type=cache,target=/root/.cache \
    pip install --constraint /src/constraints.txt "/src[documents]" \
    && UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy g6-gateway service install \
    && chmod -R a+rX /opt/g6

FROM python:3.11-slim

RUN useradd --uid 10001 --home-dir /data g6 && install -d -o g6 -g g6 -m 0700 /data
COPY --from=build /opt/g6 /opt/g6
ENV PATH=/opt/g6/venv/bin:$PATH G6_HOME=/data G6_RUNTIME_DIR=/opt/g6/runtime
USER 10001
WORKDIR /data
VOLUME /data
CMD ["g6-gateway", "--help"]
