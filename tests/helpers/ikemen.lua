-- A stand-in for Ikemen GO, which runs Sparring's mod. It keeps the engine's order within a tick:
-- commands are read, asserted inputs are cleared, and then the states run and assert new ones.
-- `-new 1` gives the calls of the current source, and otherwise they are those of release 0.99.
-- It writes a line of what it shows for each frame to `shown.txt`.

local flags = {}
for at = 1, #arg do
	if arg[at]:sub(1, 1) == '-' then flags[arg[at]] = arg[at + 1] or '' end
end
local is_new = flags['-new']
local function option(name, usual) return tonumber(flags[name]) or usual end

local BITS = {L = 1, R = 2, U = 4, D = 8, a = 16, b = 32, c = 64, x = 128, y = 256, z = 512, d = 1024, w = 2048}
local function has(pad, key) return math.floor(pad / BITS[key]) % 2 == 1 end
local function joined(a, b)
	local pad = 0
	for key, bit in pairs(BITS) do
		if has(a, key) or has(b, key) then pad = pad + bit end
	end
	return pad
end

local states, remaps, levels, blank, hotkeys, hooks, drawn = {}, {}, {}, {}, {}, {}, {}
local chars, me, clock, tick, is_over, asserts, held = {}, nil, 0, 0, false, {}, {0, 0, 0, 0}

-- Every pad but the first is being mashed, which must not reach a ghost.
local function physical(pad)
	if pad > 4 or blank[pad] then return 0 end
	return pad == 1 and held[1] or BITS.z
end

local calls = {
	player = function(slot) me = chars[slot] or me return chars[slot] ~= nil end,
	playerNo = function() return me.slot end,
	teamSide = function() return 2 - me.slot % 2 end,
	name = function() return me.name end,
	authorName = function() return 'Us' end,
	getCharFileName = function(number) return 'chars/' .. chars[number].name .. '/char.def' end,
	aiLevel = function() return levels[me.slot] end,
	setAILevel = function(level) levels[me.slot], me.is_ai = level, level > 0 end,
	setCom = function(slot, level) levels[slot] = level end,
	remapInput = function(slot, pad) assert(pad <= 9) remaps[slot] = pad end,
	resetRemapInput = function() remaps = {} end,
	setKeyConfig = function(pad, _, keys) blank[pad] = keys[1] == 'Not used' end,
	alive = function() return me.life > 0 end,
	life = function() return me.life end,
	lifeMax = function() return 1000 end,
	stateNo = function() return me.state end,
	time = function() return me.time end,
	stateType = function() return me.state == 11 and 'C' or 'S' end,
	moveType = function() return me.state >= 5000 and 'H' or me.state >= 200 and 'A' or 'I' end,
	ctrl = function() return me.state < 200 end,
	posX = function() return me.x - 7 end,
	cameraPosX = function() return 7 end,
	velX = function() return me.speed end,
	facing = function() return me.facing end,
	stageBackEdgeDist = function() return 200 + me.x * me.facing end,
	const240p = function(length) return length end,
	hitPauseTime = function() return me.freeze end,
	map = function(name) return me.maps[name] or 0 end,
	gameTime = function() return clock end,
	roundNo = function() return 1 end,
	roundStart = function() return tick == 1 end,
	roundState = function() return is_over and 4 or tick < 5 and 1 or 2 end,
	matchOver = function() return is_over end,
	win = function() return me.life > chars[3 - me.slot].life end,
	gameMode = function() return flags['-mode'] or 'versus' end,
	stageVar = function() return 'A\tstage' end,
	addHotkey = function(key, _, _, _, _, _, code) hotkeys[key] = code end,
	textImgNew = function() return {} end,
	textImgSetText = function(label, text) label.text = text end,
	textImgDraw = function(label) drawn[#drawn + 1] = label.text end,
}
for name in ('inCustomState standby inGuardDist'):gmatch('%w+') do
	calls[name] = function() return false end
end
for name in ('posY power moveHit moveGuarded pauseTime numProj fontNew textImgSetFont textImgSetAlign textImgSetPos'):gmatch('%w+') do
	calls[name] = function() return 0 end
end

local function is_online() return flags['-ip'] ~= nil end
if is_new then
	calls.netPlay = is_online
	calls.getSelectNo = calls.playerNo
	calls.getRemapInput = function(slot) return remaps[slot] or slot end
	calls.mapSet = function(name, value) me.maps[name] = value end
	calls.inputTime = function(key) return has(me.pad, key) and 1 or -1 end
	calls.gameOption = function() return {unpack(states)} end
	calls.modifyGameOption = function(_, files) states = files end
else
	calls.network, calls.selectno = is_online, calls.playerNo
	calls.charMapSet = function(slot, name, value) chars[slot].maps[name] = value end
	calls.commonStatesInsert = function(file) states[#states + 1] = file end
	calls.commonStatesDelete = function() states[#states] = nil end
	calls.commandNew = function() return {} end
	calls.commandAdd = function(list, name, command)
		local key = command:gsub('[/$]', '')
		list[name] = ({B = 'L', F = 'R'})[key] or key
	end
	calls.commandInput = function(list, slot) list.pad = physical(remaps[slot] or slot) end
	calls.commandGetState = function(list, name) return has(list.pad, list[name]) end
	config = {KeyConfig = {}, JoystickConfig = {}}
	for pad = 1, option('-pads', 4) do
		config.KeyConfig[pad] = {Joystick = -1, Buttons = {'UP'}}
	end
end
for name, call in pairs(calls) do
	local is_trigger = not (name:match('^[gs]et') or name:match('^co[m]') or name:match('[rR]emap'))
	_G[is_trigger and not is_new and name:lower() or name] = call
end
if flags['-broken'] then power = nil end
main = {flags = flags}
hook = {add = function(list, _, call) hooks[list] = call end}

local function read_commands(char)
	local pad = remaps[char.slot] or char.slot
	if char.is_ai then
		char.pad = clock % 90 < 40 and (char.facing > 0 and BITS.R or BITS.L) or clock % 90 == 50 and BITS.x or 0
	elseif is_new or pad <= #config.KeyConfig then
		char.pad = joined(physical(pad), char.asserted)
	else
		char.pad = 0
	end
	if is_new or char.freeze == 0 then char.asserted = 0 end
end

-- A punch, or after a crouch a palm. Each lands on its fourth frame.
local function run_state(char, foe)
	local state, pad = char.state, char.pad
	local way = (has(pad, 'R') and 1 or 0) - (has(pad, 'L') and 1 or 0)
	char.speed, char.crouched = 0, has(pad, 'D') and clock or char.crouched
	if char.freeze > 0 then
		char.freeze = char.freeze - 1
		return
	elseif state < 200 or char.time > 12 then
		char.facing = foe.x < char.x and -1 or 1
		state = has(pad, 'x') and (clock - char.crouched < 8 and 1000 or 200) or has(pad, 'D') and 11 or way ~= 0 and 20 or 0
		if state == 20 then
			char.x, char.speed = math.max(-200, math.min(200, char.x + 2 * way)), 2 * way * char.facing
		end
		char.time = state == char.state and state < 200 and char.time or 0
		char.state = state
	elseif state < 5000 and char.time == 4 and math.abs(foe.x - char.x) < 60 then
		char.freeze, foe.state, foe.time, foe.life = 6, 5000, 0, math.max(foe.life - 5, 1)
	end
	char.time = char.time + 1
end

-- The person on pad 1 walks in, and throws palms and punches.
local plan = {}
local function person()
	if #plan == 0 then
		local ahead = chars[1].facing > 0 and BITS.R or BITS.L
		local steps = math.abs(chars[1].x - chars[2].x) > 55 and {ahead}
			or math.random() < 0.6 and {BITS.D, BITS.D + ahead, ahead + BITS.x, 0, 0, 0} or {BITS.x, 0, 0, 0, 0}
		for _, step in ipairs(steps) do
			for _ = 1, math.random(2, 3) do plan[#plan + 1] = step end
		end
	end
	return table.remove(plan, 1)
end

function loadStart()
	asserts = {}
	for _, file in ipairs(states) do
		for bit, key in assert(io.open(file)):read('*a'):gmatch('%$pad & (%d+) { assertInput{flag: (%a)}') do
			asserts[tonumber(bit)] = BITS[key]
		end
	end
end

local shown = assert(io.open('shown.txt', 'w'))
shown:setvbuf('line')

function game()
	chars, is_over = {}, false
	for slot = 1, option('-slots', 2) do
		chars[slot] = {
			slot = slot, name = flags['-p' .. slot] or 'Monk', x = (slot % 2 == 1 and -35 or 35) * slot,
			facing = 1, life = 1000, state = 0, time = 0, speed = 0, freeze = 0, crouched = -99,
			pad = 0, asserted = 0, maps = {}, is_ai = levels[slot] > 0,
		}
	end
	me = chars[1]
	for number = 1, option('-frames', 600) do
		clock, tick, held[1], drawn = clock + 1, number, person(), {}
		is_over = number > option('-frames', 600) - 3
		if number == option('-fall', 0) then chars[3].life, chars[3].state = 0, 5150 end
		for slot, char in ipairs(chars) do
			read_commands(char)
			if char.life > 0 then run_state(char, chars[1 + slot % 2]) end
			for bit, pressed in pairs(asserts) do
				if math.floor((char.maps.sparring_pad or 0) / bit) % 2 == 1 then
					char.asserted = joined(char.asserted, pressed)
				end
			end
		end
		for key, code in pairs(hotkeys) do
			if (',' .. (flags['-' .. key] or '') .. ','):find(',' .. clock .. ',') then loadstring(code)() end
		end
		if hooks.loop then hooks.loop() end
		local cells = {clock}
		for _, char in ipairs(chars) do
			cells[#cells + 1] = table.concat({levels[char.slot], char.pad, char.state}, ' ')
		end
		shown:write(table.concat(cells, '\t'), '\t', table.concat(drawn, '|'), '\n')
	end
end

if flags['-loadmotif'] or not flags['-p1'] then
	local mod = loadfile('external/mods/sparring.lua')
	-- The engine's Lua has none of these.
	ffi, jit, bit, require = nil, nil, nil, nil
	if mod then mod() end
end
math.randomseed(option('-seed', 1))
for slot = 1, 8 do
	levels[slot] = slot == 1 and 0 or 4
	remapInput(slot, 2 - slot % 2)
end
for _ = 1, option('-matches', 1) do
	loadStart()
	game()
end
if hooks['main.menu.loop'] then hooks['main.menu.loop']() end
local left = {#states}
for slot = 1, 4 do
	left[#left + 1] = table.concat({levels[slot], remaps[slot], tostring(blank[slot] or false)}, ' ')
end
shown:write('left\t', table.concat(left, '\t'), '\n')
shown:close()
