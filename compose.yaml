# Put ANAUME_PUBLIC_URL and two passwords of letters and digits into .env, and a TLS proxy before port 8000.
x-anaume: &anaume
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    database: {condition: service_healthy}
    queue: {condition: service_started}
  environment:
    ANAUME_PUBLIC_URL: ${ANAUME_PUBLIC_URL:?}
    ANAUME_DATABASE_URL: postgresql://anaume:${DATABASE_PASSWORD:?}@database/anaume
    ANAUME_REDIS_URL: redis://:${QUEUE_PASSWORD:?}@queue:6379/0
    ANAUME_PROXY: "*" # the port is published on loopback only
    ANAUME_RETENTION_DAYS: ${ANAUME_RETENTION_DAYS:-}
  volumes: [data:/data, cache:/cache]

services:
  web:
    <<: *anaume
    command: serve --host 0.0.0.0 --workers 0
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *anaume
    command: worker
    healthcheck: {disable: true}
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: anaume
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    healthcheck: {test: pg_isready --host 127.0.0.1 --username anaume, interval: 5s}
    volumes: [database:/var/lib/postgresql/data]
  queue:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --requirepass, "${QUEUE_PASSWORD:?}", --save, ""]

volumes:
  data:
  cache:
  database:
