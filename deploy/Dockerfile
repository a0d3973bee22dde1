# From the root of the repository:
#
#   ./dev install build/image
#   docker build --file deploy/Dockerfile --tag eddy-service .
FROM debian:bookworm-slim

# Eddy trusts the system's certificates, and bundles none.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*

COPY build/image/ /usr/local/
COPY deploy/service.js /app/

WORKDIR /app
USER 10001:10001
EXPOSE 8080

# Eddy is PID 1: it obeys signals and reaps orphans itself.
ENTRYPOINT ["eddy"]
CMD ["--drain=25", "service.js"]
