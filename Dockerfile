FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && python -m venv /opt/flowyard
WORKDIR /source
COPY requirements/run.txt requirements/
RUN /opt/flowyard/bin/pip install --no-cache-dir --requirement requirements/run.txt
COPY . .
RUN /opt/flowyard/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 1000 --create-home flowyard && install --directory --owner flowyard --mode 700 /data
COPY --from=build /opt/flowyard /opt/flowyard
ENV PATH=/opt/flowyard/bin:$PATH FLOWYARD_DATA=/data PYTHONUNBUFFERED=1
USER flowyard
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["flowyard", "web", "--host", "0.0.0.0"]
