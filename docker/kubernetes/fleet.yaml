apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: sametick
spec:
  replicas: 2
  template:
    spec:
      ports:
        # Agones makes `game-tcp` for browsers and `game-udp` for terminals, with one number.
        - name: game
          portPolicy: Dynamic
          containerPort: 4747
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # The server keeps the counts and the capacities. An allocation raises `players` too.
      counters:
        players: {count: 0, capacity: 16}
        rooms: {count: 0, capacity: 1}
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "4748"
        spec:
          securityContext:
            fsGroup: 10001
          containers:
            - name: sametick
              image: registry.example/sametick:latest
              args: [serve, --bots, "4", --max-players, "16", --max-rooms, "1"]
              env:
                - {name: SAMETICK_KEY_FILE, value: /secret/key}
                # A game that saves players needs this. Without it, their data goes with the pod.
                - name: SAMETICK_STORE
                  valueFrom:
                    secretKeyRef: {name: sametick, key: store, optional: true}
                - {name: SAMETICK_LOG_FORMAT, value: json}
                # Only the cluster reaches this port.
                - {name: SAMETICK_HTTP, value: "0.0.0.0:4748"}
              ports:
                - {name: metrics, containerPort: 4748}
              resources:
                requests: {cpu: 100m, memory: 64Mi}
                limits: {memory: 256Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: secret, mountPath: /secret, readOnly: true}
          volumes:
            # The recordings go with the pod. docs/hosting.md says how to keep them.
            - name: data
              emptyDir: {}
            - name: secret
              secret: {secretName: sametick}
