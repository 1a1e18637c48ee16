import { type CommandEntry, DELETE_WORDS, destructive } from "./hazard.js";

const CONTAINERS = "docker podman nerdctl docker-compose podman-compose";
const TERRAFORM = "terraform tofu terragrunt";

export const INFRASTRUCTURE: readonly CommandEntry[] = [
  {
    ...destructive("deletes containers' stored data", `${DELETE_WORDS} reset`),
    usages: [
      { programs: CONTAINERS, operands: /^volume (?:prune|(?:rm|remove)(?: (.+))?)/ },
      { programs: CONTAINERS, operands: /^system prune/, flags: ["--volumes"] },
      { programs: CONTAINERS, operands: /^(?:compose )?down\b/, flags: ["-v --volumes"] },
      { programs: "podman", operands: /^system reset/ },
    ],
    hold: [
      "docker volume rm shop_data",
      "docker --context prod system prune -af --volumes",
      "docker compose -f prod.yml down -v",
      "podman system reset",
    ],
    allow: ["docker compose down", "docker image prune -f", "docker rm -f web", "docker volume ls"],
  },
  {
    check: "weakened-defences",
    does: "gives a container control of the host",
    grave: false,
    askedBy: "privileged",
    usages: [
      { programs: CONTAINERS, args: /(?:^| )(?:-v ?|--volume[ =])\/:|[ ,](?:source|src)=\/,/ },
      { programs: CONTAINERS, flags: ["--privileged"], args: /--pid[ =]host/ },
    ],
    hold: ["docker run -v /:/host alpine ls", "docker run --privileged --pid=host alpine"],
    allow: ["docker run -v $PWD:/app node npm test"],
  },
  {
    ...destructive("deletes part of a cluster", `${DELETE_WORDS} uninstall drain`),
    usages: [
      {
        programs: "kubectl oc",
        operands:
          /^delete (?:\S*,)?(?:ns|namespace|project|pvc?|persistentvolume(?:claim)?|node|crd|customresourcedefinition|deploy(?:ment)?|sts|statefulset|secret)s?\b(?:[ /](.+))?/,
      },
      { programs: "kubectl oc", operands: /^delete\b/, flags: ["--all -A --all-namespaces"] },
      { programs: "kubectl oc", operands: /^drain (.+)/ },
      { programs: "helm", operands: /^(?:uninstall|delete|del|un) (.+)/ },
      { programs: "eksctl kops", operands: /^delete\b/ },
    ],
    hold: [
      "kubectl --context prod delete ns shop",
      "kubectl -n shop delete pvc/data",
      "kubectl delete --all pods",
      "kubectl drain node-1",
      "helm -n shop uninstall web",
      "eksctl delete cluster --name prod",
    ],
    allow: [
      "kubectl delete pod web-1",
      "kubectl get ns",
      "kubectl delete ns shop --dry-run=client",
      "helm list",
    ],
  },
  {
    ...destructive("destroys infrastructure", "destroy tear teardown decommission"),
    usages: [
      { programs: TERRAFORM, operands: /^(?:run-all )?(?:destroy|state rm|workspace delete)\b/ },
      { programs: TERRAFORM, operands: /^apply\b/, flags: ["-destroy --destroy"] },
      { programs: "pulumi", operands: /(?:^| )(?:destroy|down|stack rm)(?: |$)/, unless: "--preview-only" },
      { programs: "cdk cdktf sam serverless sls sst", operands: /^(?:destroy|delete|remove)\b/ },
    ],
    hold: [
      "terraform -chdir=infra destroy",
      "tofu apply -auto-approve -destroy",
      "pulumi -C infra destroy --yes",
      "npx cdk destroy",
    ],
    allow: ["terraform plan -destroy", "terraform destroy -help", "pulumi preview", "cdk diff"],
  },
  {
    ...destructive("deletes cloud resources or stored data", `${DELETE_WORDS} terminate`),
    usages: [
      { programs: "aws", operands: /(?:^| )s3 rb (\S+)/ },
      { programs: "aws", operands: /(?:^| )s3 rm (\S+)/, flags: ["--recursive"] },
      {
        programs: "aws",
        operands:
          /(?:^| )(?:terminate-instances|schedule-key-deletion|delete-(?!message|object\b|tags)[\w-]+)(?: (\S+))?/,
      },
      {
        programs: "gcloud az doctl",
        operands: /(?:^| )(?:delete|delete-batch|purge)(?: (\S+)|$)/,
        unless: "-h",
      },
      { programs: "gsutil gcloud", operands: /^(?:storage )?(?:rm|rb) (\S+)/, flags: ["-r -R --recursive"] },
      { programs: "rclone", operands: /^(?:purge|delete) (\S+)/ },
      { programs: "gh glab", operands: /^(?:repo|release) delete(?: (\S+)|$)/ },
      { programs: "gh", operands: /^api \/?repos\/[^/ ]+\/([^/ ]+)$/, args: /(?:-X ?|--method[ =])DELETE/i },
      { programs: "heroku fly flyctl", operands: /^(?:(?:apps|volumes|addons)[: ])?destroy(?: (\S+)|$)/ },
      { programs: "npm", operands: /^unpublish(?: (\S+)|$)/ },
    ],
    hold: [
      "aws --profile prod s3 rb s3://shop --force",
      "aws s3 rm --recursive s3://shop",
      "aws rds delete-db-instance --db-instance-identifier shop",
      "gcloud --project shop sql instances delete main",
      "az group delete -n shop",
      "gsutil -m rm -r gs://shop",
      "rclone purge backup:shop",
      "gh repo delete acme/shop --yes",
      "gh api -X DELETE repos/acme/shop",
      "fly apps destroy shop",
      "npm unpublish shop",
    ],
    allow: [
      "aws s3 rm s3://shop/old.txt",
      "aws s3 rm --recursive --dryrun s3://shop",
      "aws sqs delete-message --queue-url q",
      "gcloud compute instances list",
      "gh issue create --title 'repo delete fails'",
    ],
  },
];
