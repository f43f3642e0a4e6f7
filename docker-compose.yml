# Rouse and its PostgreSQL. Choose a database password once, then start both:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --wait
services:
  rouse:
    build: .
    environment:
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/rouse
      SPRING_DATASOURCE_USERNAME: rouse
      SPRING_DATASOURCE_PASSWORD: &password "${POSTGRES_PASSWORD:?choose a database password and put it in .env}"
    ports:
      - "127.0.0.1:${ROUSE_PORT:-8080}:8080"
    volumes:
      - rouse-data:/data
    depends_on:
      postgres:
        condition: service_healthy
    # Longer than rouse.grace, so that running attempts can finish.
    stop_grace_period: 60s
    restart: unless-stopped

  postgres:
    image: postgres:18
    environment:
      POSTGRES_DB: rouse
      POSTGRES_USER: rouse
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres-data:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP: while the image creates the database, a temporary server answers on the socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=rouse", "--dbname=rouse"]
      interval: 2s
      timeout: 5s
      retries: 30
    restart: unless-stopped

volumes:
  rouse-data:
  postgres-data:
