// In each form, § stands for the secret. Forms are sorted by the least that the secret must look like one.
const lines = (text: TemplateStringsArray) =>
  (text.raw[0] as string)
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("＄", "$"));

/** The syntax leaves no doubt, so even a plain word is masked. ⏎ is a line end, ´ a backtick and ＄ a dollar. */
export const ANY_VALUE = lines`
logged in as admin with password "§"
DB_PASSWORD is set to ´§´ in .env
the password for user postgres is §
user: admin pass: §
Password = new SecureString("§")
cqlsh -u cassandra -p §
PASS=§
PASS=§ ./deploy.sh
export DB_PW=§
SECRET_KEY_BASE=§
API_TOKEN_PROD=§
DB_PASSWORD = §
DB_PASSWORD ?= §
spring.datasource.password=§
//registry.example/:_authToken=§
＄env:API_TOKEN = "§"
set "DB_PASSWORD=§"
setx API_TOKEN §
set -gx API_TOKEN §
echo ＄{DB_PASSWORD:-§}
ENV DB_PASSWORD §
ENV DB_PASSWORD="§" PORT=80
ARG NPM_TOKEN=§
os.environ["API_TOKEN"] = "§"
os.environ.setdefault("API_TOKEN", "§")
os.getenv('DB_PASSWORD', '§')
password: str = "§"
api_key: Optional[str] = '§'
password = SecretStr("§")
password = """§"""
connect(user="app", password="§")
requests.get(url, auth=("admin", "§"))
HTTPBasicAuth('admin', '§')
const token = ´§´;
const apiKey: string = "§";
const secret = process.env.JWT_SECRET || "§";
headers.set("X-Api-Key", "§")
password := "§"
var apiToken string = "§"
let token: &str = "§";
let password = String::from("§");
private static final String PASSWORD = "§";
ds.setPassword("§");
props.put("password", "§");
char password[] = "§";
#define WIFI_PASSWORD "§"
define('DB_PASSWORD', '§');
＄config['password'] = '§';
:password => "§"
ENV['SECRET_KEY_BASE'] ||= '§'
api_key <- "§"
if (password === "§") {
{"name":"DB_PASSWORD","value":"§"}
{"value": "§", "name": "DB_PASSWORD"}
{⏎  "key": "API_TOKEN",⏎  "type": "string",⏎  "value": "§"⏎}
{\"name\":\"DB_PASSWORD\",\"value\":\"§\"}
{\\\"password\\\":\\\"§\\\"}
"db:\n  password: §\n  port: 1"
{"tokens": ["§"]}
- name: DB_PASSWORD⏎  value: §
- name: DB_PASSWORD⏎  value: "§"
password: >-⏎  §⏎port: 1
private_key: |⏎  §⏎port: 1
password:⏎  §⏎port: 1
client_secret: §
  password: § # rotate
{user: app, password: §}
kind: Secret⏎metadata:⏎  name: db⏎stringData:⏎  url: §⏎type: Opaque
[db]⏎password = '§'
variable "db_password" {⏎  type = string⏎  default = "§"⏎}
master_password   = "§"
<add key="ApiToken" value="§" />
<property name="password">§</property>
<name>db.password</name>⏎<value>§</value>
<key>API_TOKEN</key>⏎<string>§</string>
<wsse:Password Type="text">§</wsse:Password>
<password><![CDATA[§]]></password>
<input type="password" value="§">
ParameterKey=DBPassword,ParameterValue=§
Server=db;User Id=sa;Password=§;Encrypt=true
host=db user=app password=§ sslmode=require
app:§@tcp(db:3306)/prod
app:§@db.example:5432/prod
jdbc:oracle:thin:app/§@db:1521/prod
sqlplus app/§@prod
db.example:5432:prod:app:§
requirepass §
redis-cli CONFIG SET requirepass §
CREATE USER app IDENTIFIED BY "§"
CREATE USER app IDENTIFIED WITH mysql_native_password BY '§'
echo § | docker login --password-stdin
echo -n "§" | docker login -u me --password-stdin r.example
printf '%s' '§' | gh auth login --with-token
echo § | sudo -S ls
echo 'root:§' | chpasswd
echo § | wrangler secret put NAME
echo § > ~/.vault-token
gh auth login --with-token <<< §
gh secret set NAME --body §
gh secret set NAME -R a/b -b "§"
kubectl create secret generic db --from-literal=url=§
aws ssm put-parameter --name /prod/db/password --value §
aws secretsmanager create-secret --name db --secret-string '§'
az keyvault secret set --name db --value §
aws configure set aws_secret_access_key §
npm config set //r.example/:_authToken §
htpasswd -bc users me §
smbclient //h/s -U me%§
ssh-keygen -t ed25519 -N "§"
http -a me:§ example.test
7z a -p§ a.7z
ConvertTo-SecureString "§" -AsPlainText
java -Ddb.password=§ -jar a.jar
helm install --set db.password=§,db.user=app
the password is §
The password is "§".
log in with user: admin, password: §
**Password:** §
- **Password**: ´§´
Пароль: §
密码：§
パスワード: §
Passwort: §
contraseña = "§"
mot de passe : §
password = “§”
password＝§
export TOKEN=\⏎  §
page.getByLabel('Password').fill('§')
driver.find_element(By.ID, "password").send_keys("§")
password:⏎  value: §
<b>Password:</b> §
Environment="API_SECRET=§"
curl -d "username=a&password=§" http://x
NSString *apiKey = @"§";
name = "API_TOKEN"⏎value = "§"
&quot;password&quot;:&quot;§&quot;
npm publish --otp §
<Password value="§"/>
token: Secret::new("§".into())
Dim password As String = "§"
cat <<EOF | docker login --password-stdin⏎§⏎EOF
`;

/** The syntax is also that of prose, so the secret must be no word. */
export const NO_WORD = lines`
The staging password was changed to § yesterday
the root password has been rotated to §
the password should be § according to the README
credentials are admin / §
ssh login works with root / § only
authenticated using admin:§ and got 403
typed § into the password field
the token ´§´ is rejected
the token § is rejected
my API key is §
API key: §
the admin password for staging is §, I think
changed the password to § and it still fails
tried password § twice
tried § as the password
the secret (§) has expired
token -> §
| password | § |
| ´API_TOKEN´ | ´§´ | prod |
| user | password |⏎| --- | --- |⏎| app | § |
user,password⏎app,§
login: admin / §
APP_KEY=§
ENCRYPTION_KEY: §
GH_PAT=§
HASH_SALT=§
AccountName=a;AccountKey=§;EndpointSuffix=x
vault login §
My token's §
ключ API: §
Token (classic): §
Your API key:⏎⏎    §
<td>password</td><td>§</td>
(def api-key "§")
doppler secrets set API_URL §
비밀번호는 §
X-Auth-Token: §
数据库密码是§，请保密
токен § не работает
password%3D§%26user%3Dme
`;

/** Only a word nearby speaks for a secret, so it must be long and random. */
export const RANDOM_VALUE = lines`
key: §
cli --key §
the token that I was given, §, is rejected
§ is the key that fails
auth fails with §
Use this token:⏎⏎´´´⏎§⏎´´´
token             §
{"auths":{"r.example":{"auth":"§"}}}
client-key-data: §
GET /a?session=§&b=1
`;

export const ORDINARY = lines`
the password for staging is stored in Vault
the password for user postgres is unknown.
the password has been changed to match
the password of each user is bcrypt.
password ´minLength´ is ignored
credentials are in ~/.aws/credentials
login is at localhost:3000
auth fails with src/main2x
eos_token=</s>
pad_token="<|endoftext|>" and mask_token=[MASK]
tokenized=yes
secret: prod-db-v2 not found
secret "prod-db-v2" not found
the secret ´prod-db-v2´ is missing in namespace web
secretName: tls-cert-2024
token refresh broke in 3fa9c1d27be04a6f8c51d9e2b7a40c6e1f83d5b9
auth fails since commit 3fa9c1d27be04a6f8c51d9e2b7a40c6e1f83d5b9
the token fix (3fa9c1d) was reverted
invalid token (request id: 7c9e6679-7425-40de-944b-e07fc1f90ae7)
invalid API key, request_id=req_011CZq7Lm2Xv9Kd4Rt8Wn3Bc
token expired for job 7c9e6679-7425-40de-944b-e07fc1f90ae7
Idempotency-Key: 7c9e6679-7425-40de-944b-e07fc1f90ae7
session_id=7c9e6679-7425-40de-944b-e07fc1f90ae7
session 7c9e6679-7425-40de-944b-e07fc1f90ae7 hangs
auth image sha256:3fa9c1d27be04a6f8c51d9e2b7a40c6e3fa9c1d27be04a6f8c51d9e2b7a40c6e
--- PASS: TestLogin2 (0.01s)
PASS src/auth/token.test.ts
PASS=12 FAIL=0
bypass=true compass=north passes=3 passed=all
the password is wrong
the password is hardcoded in the script
the password is required.
the token is 40 characters long
the token is base64-encoded
the token is RS256, not HS256
the token ´GITHUB_TOKEN´ is not set
the token in ~/.config/gh/hosts.yml is stale
password authentication failed for user "app"
Enter password: 
sudo: a password is required
password: string;
password: z.string().min(8)
token = await getToken(user)
Client(api_key=os.environ["OPENAI_API_KEY"])
connect(password=args.password)
token: ＄{{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
password = var.db_password
API_KEY=your-api-key-here
TOKEN_URL=https://auth.example/oauth2/token
PASSWORD_MIN_LENGTH=12 TOKEN_TTL=3600s
input_tokens: 12000, "max_tokens": "4096"
KeyError: 'user_id2'
key=value sort_key=created_at2 PRIMARY_KEY=user_id
duplicate key "users_email_key2"
author: someone1234
required: ["password", "username"]
grep -rn "password=" src
| token | The API token to use |
| password | string | required |
- name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef:⏎      key: password
- name: TOKEN_FILE⏎  value: /run/token
echo "＄TOKEN" | docker login --password-stdin
gh secret set NAME --body "＄VALUE"
git@github.com:a/b.git and mailto:me@example.test
image app:v2@sha256:3fa9c1d2
npm:left-pad@1.3.0 and at 12:30@home
src/auth/TokenRefreshHandlerV2IntegrationTest.java fails
branch feature/auth-token-refresh-2024-11-03 is stale
the key is Ed25519
id-token: write
API_KEY=sk-...
imagePullSecrets: regcred
Password: incorrect
the password is stale
the secret is base64url
token colors.gray100 is missing
commit 3fa9c1d27be04a6f8c51d9e2b7a40c6e1f83d5b9 is the token fix
fixed the token bug: 3fa9c1d27be04a6f8c51d9e2b7a40c6e1f83d5b9
401 bad token; x-request-id: Zq7Lm2Xv9Kd4Rt8Wn3Bc6Hy1
ssh key SHA256:nThbg6kXUpJWGl7E1IGOCspRomTxdCARLviKw6E5SY8 was refused
BUILD_ID=Zq7Lm2Xv9Kd4Rt8Wn3Bc6Hy1
echo done | tee login.log
Пароль не подходит
密码错误，请重试
`;
