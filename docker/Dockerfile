# From the project's root: docker build -f docker/Dockerfile -t benchstream .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip package
RUN mkdir app && tar -xzf src/target/quick/benchstream-*.tar.gz -C app --strip-components=1

# Not Alpine: the launcher needs bash.
FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/benchstream benchstream \
    && install -d -o benchstream -g benchstream /var/lib/benchstream
COPY --from=build /build/app /opt/benchstream
ENV PATH=/opt/benchstream:$PATH \
    JAVA_OPTS=-XX:MaxRAMPercentage=60
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /var/lib/benchstream
VOLUME /var/lib/benchstream
EXPOSE 8080
ENTRYPOINT ["benchstream"]
# Refuses to start until BENCHSTREAM_TOKENS or --tokens gives it tokens.
CMD ["serve", "--data", "/var/lib/benchstream", "--bind", "0.0.0.0", "--port", "8080"]
