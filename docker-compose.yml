# Servers for trying ddrun and for its tests, reachable from this machine only. Start one with
# `docker compose up --wait NAME` and export the variable above it.
name: ddrun

services:
  # DDRUN_TEST_POSTGRES_URL='postgres://postgres:Ddrun_local1@127.0.0.1:5432/postgres?sslmode=disable'
  postgres:
    image: postgres:15
    environment:
      POSTGRES_PASSWORD: Ddrun_local1
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    shm_size: 1gb
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U postgres
      interval: 2s
      retries: 30

  # DDRUN_TEST_MARIADB_URL='mysql://root:Ddrun_local1@127.0.0.1:3306/mysql'
  mariadb:
    image: mariadb:10.11
    environment:
      MARIADB_ROOT_PASSWORD: Ddrun_local1
    ports: ["127.0.0.1:${MARIADB_PORT:-3306}:3306"]
    healthcheck:
      test: healthcheck.sh --connect --innodb_initialized
      interval: 2s
      retries: 30

  # DDRUN_TEST_SQLSERVER_URL='sqlserver://sa:Ddrun_local1@127.0.0.1:1433?database=master'
  # Starting it accepts Microsoft's licence for the Developer edition.
  sqlserver:
    image: mcr.microsoft.com/mssql/server:${SQLSERVER_VERSION:-2019}-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_SA_PASSWORD: Ddrun_local1
    ports: ["127.0.0.1:${SQLSERVER_PORT:-1433}:1433"]
    healthcheck:
      test: /opt/mssql-tools18/bin/sqlcmd -C -U sa -P "$$MSSQL_SA_PASSWORD" -Q "SELECT 1"
      interval: 5s
      retries: 30

  # DDRUN_TEST_ORACLE_URL='oracle://sys:Ddrun_local1@127.0.0.1:1521/FREEPDB1'
  oracle:
    image: gvenzl/oracle-free:23.9-slim-faststart
    environment:
      ORACLE_PASSWORD: Ddrun_local1
    ports: ["127.0.0.1:${ORACLE_PORT:-1521}:1521"]
    shm_size: 1gb
    healthcheck:
      test: healthcheck.sh
      interval: 5s
      retries: 60
