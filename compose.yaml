# A hub on PostgreSQL. See docs/deployment.md.
services:
  hub:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      FRICTION_DATABASE_URL: postgres://friction@postgres/friction
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      # Each of these is passed on if it is set.
      FRICTION_TOKEN:
      FRICTION_GITHUB_TOKEN:
      SLACK_BOT_TOKEN:
      SLACK_APP_TOKEN:
      SLACK_SIGNING_SECRET:
      DISCORD_TOKEN:
      HTTPS_PROXY:
      HTTP_PROXY:
      NO_PROXY:
    ports:
      # Plain HTTP, so only a TLS proxy on this host should reach it.
      - 127.0.0.1:7380:7380
    volumes:
      - hub:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: friction
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    healthcheck:
      # Over TCP, which the temporary server that sets up a new database does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=friction]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  hub:
  postgres:
