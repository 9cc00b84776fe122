package rules

// A Client is a program that takes a password as an operand, or in a flag whose name is not a label.
type Client struct {
	Program        string // also matches longer names: mysql matches mysqldump
	Flags          []string
	Joined         bool // the password must follow the flag with no space
	LoginSeparator byte // if set, the flag's value is a user name, this byte and the password
	Operand        int  // if set, the position of the password among the operands, counted from 1
}

// Clients lists such programs.
var Clients = [...]Client{
	{Program: "mysql", Flags: []string{"-p"}, Joined: true},
	{Program: "mariadb", Flags: []string{"-p"}, Joined: true},
	{Program: "7z ", Flags: []string{"-p"}, Joined: true},
	{Program: "rar ", Flags: []string{"-p"}, Joined: true},
	{Program: "unrar", Flags: []string{"-p"}, Joined: true},
	{Program: "curl", Flags: []string{"-u", "-U", "--user", "--proxy-user", "-su"}, LoginSeparator: ':'},
	{Program: "http -", Flags: []string{"-a", "--auth"}, LoginSeparator: ':'},
	{Program: "lftp", Flags: []string{"-u"}, LoginSeparator: ','},
	{Program: "smbclient", Flags: []string{"-U"}, LoginSeparator: '%'},
	{Program: "redis-cli", Flags: []string{"-a"}},
	{Program: "valkey-cli", Flags: []string{"-a"}},
	{Program: "sshpass", Flags: []string{"-p"}},
	{Program: "mongo", Flags: []string{"-p"}},
	{Program: " login -", Flags: []string{"-p"}},
	{Program: `"login`, Flags: []string{"-p"}}, // in a list of arguments
	{Program: "'login", Flags: []string{"-p"}},
	{Program: "docker login", Flags: []string{"-p"}},
	{Program: "podman login", Flags: []string{"-p"}},
	{Program: "registry login", Flags: []string{"-p"}},
	{Program: "oc login", Flags: []string{"-p"}},
	{Program: "gh secret", Flags: []string{"-b", "--body"}},
	{Program: "cqlsh", Flags: []string{"-p"}},
	{Program: "cypher-shell", Flags: []string{"-p"}},
	{Program: "sqlcmd", Flags: []string{"-P"}},
	{Program: "ipmitool", Flags: []string{"-P"}},
	{Program: "mosquitto_", Flags: []string{"-P"}},
	{Program: "zip ", Flags: []string{"-P"}},
	{Program: "unzip", Flags: []string{"-P"}},
	{Program: "ldap", Flags: []string{"-w"}},
	{Program: "openssl enc", Flags: []string{"-k", "-K"}},
	{Program: "ssh-keygen", Flags: []string{"-N", "-P"}},
	{Program: "-keychain", Flags: []string{"-p"}},
	{Program: "security import", Flags: []string{"-P"}},
	{Program: "-generic-password", Flags: []string{"-w"}},
	{Program: "signtool", Flags: []string{"/p", "-p"}},
	{Program: "schtasks", Flags: []string{"/rp", "/RP", "/p", "/P"}},
	{Program: "freerdp", Flags: []string{"/p:"}, Joined: true},
	{Program: "plink", Flags: []string{"-pw"}},
	{Program: "pscp", Flags: []string{"-pw"}},
	{Program: "rabbitmqadmin", Flags: []string{"-p"}},
	{Program: "nuget push", Flags: []string{"-k"}},
	{Program: "twine ", Flags: []string{"-p"}},
	{Program: "snmpwalk", Flags: []string{"-c", "-A", "-X"}},
	{Program: "snmpget", Flags: []string{"-c", "-A", "-X"}},
	{Program: "useradd", Flags: []string{"-p"}},
	{Program: " secret set", Flags: []string{"--value"}},
	{Program: " secret put", Flags: []string{"--value"}},
	{Program: "put-parameter", Flags: []string{"--value"}},
	{Program: "htpasswd -", Operand: LastOperandWithFlagB},
	{Program: "ctl add_user", Operand: 2},
	{Program: "ctl change_password", Operand: 2},
	{Program: "ctl authenticate_user", Operand: 2},
	{Program: "oathtool", Operand: 1},
	{Program: "net user", Operand: 2},
	{Program: "wpa_passphrase", Operand: 2},
	{Program: "mc alias set", Operand: 4},
	{Program: "vault login", Operand: 1},
	{Program: "operator unseal", Operand: 1},
	{Program: "cargo login", Operand: 1},
	{Program: "snmp-server community", Operand: 1},
}

// UserFlags name a user in many programs, after which -p is likely a password.
var UserFlags = [...]string{" -u ", " -U ", " -n ", " --user"}

// LastOperandWithFlagB is the Operand of a program whose last operand is a password only with the flag -b.
const LastOperandWithFlagB = -1

// A LoginCall is a function that takes a password by its position.
type LoginCall struct {
	Name     string // the end of the name, with the parenthesis
	Argument int    // counted from 1
}

// LoginCalls lists such functions.
var LoginCalls = [...]LoginCall{
	{"login(", 2}, {"Login(", 2}, {"etConnection(", 3}, {"sqli_connect(", 3}, {"mysqli(", 3}, {" PDO(", 3},
	{"PDO->__construct(", 3}, {"+= Credentials(", 4},
	{"DBI->connect(", 3}, {"Sequelize(", 3}, {"ldap_bind(", 3}, {"_bind_s(", 2}, {"PlainAuth(", 3}, {"auth.basic(", 2},
	{"jwt.sign(", 2}, {"jwt.verify(", 2}, {"jwt.encode(", 2}, {"createHmac(", 2}, {"WiFi.begin(", 2}, {".softAP(", 2},
	{"dAuthenticationToken(", 2}, {"bcrypt.hash(", 1}, {"bcrypt.hashSync(", 1}, {"ord_hash(", 1},
	{"TOTP(", 1}, {"HOTP(", 1}, {"OTP.new(", 1}, {"Totp(", 1}, {"totp.GenerateCode(", 1}, {"totp.Validate(", 2}, {"icator.generate(", 1},
}

// KeyedHosts are parts of the host names of services that take the API key as the last segment of a URL's path.
var KeyedHosts = [...]string{
	".alchemyapi.io", "rpc.ankr.com", ".getblock.io", ".chainstack.com", ".p2pify.com",
	".blastapi.io", ".nodereal.io",
}
