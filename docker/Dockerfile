# Build from the root of the checkout: docker build -f docker/Dockerfile -t sametick .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY cmake/packages.sh cmake/
RUN ["bash", "-c", "say() { echo \"$*\"; }; source cmake/packages.sh && need build web"]
COPY . .
RUN client_web/build.sh \
 && cmake --preset release \
 && cmake --build build/release --parallel "$(nproc)" --target sametick sametick-server \
 && cmake --install build/release --component programs --strip --prefix /stage

FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends libfmt9 libhttp-parser2.9 libicu72 libmpfr6 \
      libpq5 libprometheus-cpp-core1.0 libpugixml1v5 libsodium23 libsqlite3-0 libssl3 \
      libtinfo6 libtomlplusplus3 libwslay1 libxxhash0 libzstd1 ncurses-base zlib1g \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /data sametick \
 && install -d -m 700 -o sametick -g sametick /data
COPY --from=build /stage /usr/local
ENV SAMETICK_DATA=/data LANG=C.UTF-8
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 4747/udp 4747/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["sametick-server", "health"]
ENTRYPOINT ["sametick-server"]
CMD ["serve", "--bots", "4"]
