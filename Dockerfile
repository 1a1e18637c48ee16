# The full image has the compiler that SQLite's addon needs where no prebuilt one fits.
FROM node:22-bookworm AS build
WORKDIR /src
COPY . .
# npm ci also builds. The image then gets the published files, with the dependencies that the lock file names.
RUN npm ci --no-audit --no-fund \
    && npm pack --silent --pack-destination /tmp \
    && mkdir /app \
    && tar -xzf /tmp/bartizan-*.tgz -C /app --strip-components=1 \
    && npm pkg delete peerDependencies peerDependenciesMeta \
    && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
    && mv node_modules /app/

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/dist/cli.cjs /usr/local/bin/bartizan \
    && install -d -o node -g node -m 0700 /data
ENV NODE_ENV=production BARTIZAN_DATA_DIR=/data BARTIZAN_HOST=0.0.0.0 BARTIZAN_PORT=8642
# The image's own unprivileged user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8642
HEALTHCHECK --interval=10s --timeout=8s --start-period=20s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.BARTIZAN_PORT}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["bartizan"]
CMD ["serve"]
