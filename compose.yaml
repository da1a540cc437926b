# Crawl with PostgreSQL and Redis, behind an HTTPS proxy on this machine. See docs/hosting.md.
services:
  crawl:
    build: .
    restart: unless-stopped
    ports: ["127.0.0.1:8420:8420"]
    environment:
      CRAWL_PUBLIC_URL: ${CRAWL_PUBLIC_URL:?set it in .env}
      DATABASE_URL: postgres://crawl:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/crawl
      REDIS_URL: redis://redis:6379
    volumes: ["crawl:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  postgres:
    image: postgres:18-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: crawl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_DB: crawl
    volumes: ["postgres-18:/var/lib/postgresql"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "crawl"]
      interval: 2s
      retries: 30

  redis:
    image: redis:8-alpine
    restart: unless-stopped

volumes:
  crawl:
  postgres-18:
