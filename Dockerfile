# Trixie, because sqlite3's prebuilt binary needs glibc 2.38 and Bookworm has 2.36.
# The full image has the compiler that sqlite3 falls back on when it cannot download that binary.
FROM node:24-trixie AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
COPY tools/prepare.js tools/
RUN npm ci
COPY tsconfig.json ./
COPY migrations migrations
COPY src src
# TypeScript and node-gyp count as optional dependencies, and neither is needed to run.
RUN npm run build && npm prune --omit=dev --omit=optional

FROM node:24-trixie-slim
WORKDIR /app
COPY package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY examples examples
# On PostgreSQL, bundles are kept under .gameplane in the working folder.
RUN install -d -o node -g node /data && ln -s /data .gameplane
ENV NODE_ENV=production \
    GAMEPLANE_HOST=0.0.0.0 \
    GAMEPLANE_PORT=3000 \
    GAMEPLANE_DB=/data/gameplane.db
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.GAMEPLANE_PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/src/cli/main.js"]
CMD ["serve"]
