# Needs FLOWYARD_PUBLIC_URL, FLOWYARD_SECRET_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD in .env. See docs/operating.md.
name: flowyard

x-flowyard: &flowyard
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    FLOWYARD_SECRET_KEY: ${FLOWYARD_SECRET_KEY:?put the output of openssl rand -hex 32 in .env}
    DATABASE_URL: postgresql://flowyard:${POSTGRES_PASSWORD:?put the output of openssl rand -hex 32 in .env}@postgres/flowyard
    REDIS_URL: redis://:${REDIS_PASSWORD:?put the output of openssl rand -hex 32 in .env}@redis:6379/0
    FLOWYARD_PUBLIC_URL: ${FLOWYARD_PUBLIC_URL:?put the https address of your proxy in .env, or http://localhost:8000 for a trial}
    # The port is published on loopback alone, so everyone else comes through a proxy.
    FLOWYARD_PROXIES: ${FLOWYARD_PROXIES:-1}
  # Shared, because workers read the files that the web server stores.
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *flowyard
    command: [flowyard, web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${FLOWYARD_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 30s

  worker:
    <<: *flowyard
    command: [flowyard, worker]
    # Writes under way get 60 s to finish.
    stop_grace_period: 75s

  scheduler:
    <<: *flowyard
    command: [flowyard, scheduler]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: flowyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put the output of openssl rand -hex 32 in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, flowyard]
      interval: 5s

  # It carries only nudges, so it keeps nothing on disk.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put the output of openssl rand -hex 32 in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put the output of openssl rand -hex 32 in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  postgres:
