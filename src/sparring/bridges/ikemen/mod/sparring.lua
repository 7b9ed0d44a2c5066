-- Part of Sparring's mod for Ikemen GO. `sparring ikemen FOLDER --remove` removes it.
-- It tells Sparring each frame, and presses what Sparring answers. messages.py has the format.
-- It does nothing unless Sparring started the game.

local to_path, from_path = os.getenv('SPARRING_FRAMES'), os.getenv('SPARRING_ANSWERS')
if not to_path or to_path == '' or not from_path then
	return
end

-- Opening a named pipe with "w" would try to empty it.
local to = io.open(to_path, to_path:sub(1, 1) == '/' and 'w' or 'r+')
local from = io.open(from_path, 'r')

--------------------------------------------------------------------------------------------------
-- The engine. After release 0.99 it gave its calls capitals, and renamed a few.

local api = {}
for name, value in pairs(_G) do
	if type(name) == 'string' and type(value) == 'function' then
		api[name:lower()] = value
	end
end
local is_old = api.netplay == nil
local is_online = api.netplay or api.network
local select_number = api.getselectno or api.selectno

local STATES, SLOTS, NO_PAD = 'external/mods/sparring.zss', 8, 9
local KEYS = {'L', 'R', 'U', 'D', 'a', 'b', 'c', 'x', 'y', 'z', 'd', 'w'}
local HELD = {L = '/$B', R = '/$F', U = '/$U', D = '/$D'}
local POSTURES, ACTIONS = {S = 0, C = 1, A = 2, L = 3}, {I = 0, A = 1, H = 2}
local NO_MATCH = {training = true, demo = true, randomtest = true}
local FONTS = {'font/f-6x9.def', 'font/default-3x5.def', 'font/debug.def'}
local NOTICE_FRAMES = 360

local function set_map(slot, name, value)
	if api.charmapset then
		api.charmapset(slot, name, value)
	elseif api.player(slot) then
		api.mapset(name, value)
	end
end

local has_states = false
local function use_states(wanted)
	if wanted == has_states then
		return
	end
	has_states = wanted
	if is_old then
		(wanted and api.commonstatesinsert or api.commonstatesdelete)(STATES)
		return
	end
	local files = {}
	for _, file in ipairs(api.gameoption('Common.States')) do
		if file ~= STATES then
			files[#files + 1] = file
		end
	end
	files[#files + 1] = wanted and STATES or nil
	api.modifygameoption('Common.States', files)
end

-- An old engine cannot say which pad a slot has, so its changes are followed.
local remaps = {}
local pad_of = api.getremapinput or function(slot) return remaps[slot] or slot end
function remapInput(slot, pad)
	remaps[slot] = pad
	return api.remapinput(slot, pad)
end
function resetRemapInput(...)
	remaps = {}
	return api.resetremapinput(...)
end

local readers = {}
local function read_pad(slot)
	local reader = readers[slot]
	if not (reader or api.inputtime) then
		reader = api.commandnew()
		readers[slot] = reader
		for _, key in ipairs(KEYS) do
			api.commandadd(reader, key, HELD[key] or '/' .. key, 1, 1)
		end
	end
	if reader then
		api.commandinput(reader, slot)
	end
	local bits, bit = 0, 1
	for _, key in ipairs(KEYS) do
		if reader and api.commandgetstate(reader, key) or not reader and api.inputtime(key) > 0 then
			bits = bits + bit
		end
		bit = bit * 2
	end
	return bits
end

local label
local function draw(lines)
	if not label then
		label = api.textimgnew()
		for _, path in ipairs(FONTS) do
			local file = io.open(path, 'r')
			if file then
				file:close()
				api.textimgsetfont(label, api.fontnew(path))
				break
			end
		end
		api.textimgsetalign(label, 1)
	end
	-- An old engine measures in the motif's units unless told not to.
	local is_scaled = main.f_disableLuaScale
	if is_scaled then main.f_disableLuaScale() end
	for number, line in ipairs(lines) do
		api.textimgsettext(label, line)
		api.textimgsetpos(label, 8, 56 + 10 * number)
		api.textimgdraw(label, 2)
	end
	if is_scaled then main.f_setLuaScale() end
end

--------------------------------------------------------------------------------------------------
-- Seats. A ghost's slot counts as a person's, on a pad that nobody holds.

local cast, seats, borrowed = nil, {}, nil

local function set_keys(pad, is_blank)
	local blank = {}
	for number = 1, 14 do
		blank[number] = 'Not used'
	end
	api.setkeyconfig(pad, -1, is_blank and blank or config.KeyConfig[pad].Buttons)
	if config.JoystickConfig[pad] and not main.flags['-nojoy'] then
		api.setkeyconfig(pad, 0, is_blank and blank or config.JoystickConfig[pad].Buttons)
	end
end

-- Release 0.99 presses for a slot only if its pad has a keyboard layout, so one is borrowed.
local function spare_pad()
	if api.inputtime then
		return NO_PAD
	end
	local taken = {}
	for _, member in ipairs(cast) do
		taken[member.pad] = true
	end
	for pad = #config.KeyConfig, 1, -1 do
		if not taken[pad] and config.KeyConfig[pad].Joystick == -1 then
			return pad
		end
	end
end

local function take(slot)
	local pad = spare_pad()
	if pad ~= NO_PAD and not borrowed then
		borrowed = pad
		set_keys(pad, true)
	end
	seats[slot] = {level = api.ailevel(), pad = pad_of(slot)}
	api.setailevel(0)
	api.remapinput(slot, pad)
end

local function give_back(slot)
	local seat = seats[slot]
	seats[slot] = nil
	api.remapinput(slot, seat.pad)
	api.setcom(slot, seat.level)
	if api.player(slot) then
		api.setailevel(seat.level)
		set_map(slot, 'sparring_pad', 0)
	end
	if borrowed and not next(seats) then
		set_keys(borrowed, false)
		borrowed = nil
	end
end

local function press(pads)
	for _, member in ipairs(cast) do
		local slot = member.slot
		api.player(slot)
		-- A Simul team loses when a person falls, so the fallen go back to the AI.
		local pad = member.pad == 0 and api.alive() and pads[slot]
		if pad then
			if not seats[slot] then take(slot) end
			set_map(slot, 'sparring_pad', pad)
		elseif seats[slot] then
			give_back(slot)
		end
	end
end

--------------------------------------------------------------------------------------------------
-- The conversation

local is_stopped, notice_left = not (to and from), NOTICE_FRAMES
local lines, keys, last_time, age = {}, '', 0, 0

local function send(cells)
	if not (to:write(table.concat(cells, '\t') .. '\n') and to:flush()) then
		is_stopped = true
	end
end

local function text(value)
	return (tostring(value):sub(1, 400):gsub('[\t\r\n]', ' '))
end

local function flag(value)
	return value and 1 or 0
end

local function finish(winner)
	for slot = 1, SLOTS do
		if seats[slot] then give_back(slot) end
	end
	if cast and not is_stopped then
		send({'end', winner or -1})
	end
	cast, lines = nil, {}
end

local function current_cast()
	local members, marks = {}, {}
	for slot = 1, SLOTS do
		if api.player(slot) and api.teamside() > 0 then
			local pad = (seats[slot] or api.ailevel() > 0) and 0 or pad_of(slot)
			members[#members + 1] = {slot = slot, pad = pad}
			marks[#marks + 1] = slot .. ' ' .. pad .. ' ' .. select_number()
		end
	end
	members.mark = table.concat(marks, ',')
	return members
end

local function begin()
	cast, age = current_cast(), 0
	local cells = {'begin', text(api.stagevar('info.name')), flag(spare_pad())}
	for _, member in ipairs(cast) do
		api.player(member.slot)
		local file = api.getcharfilename(select_number())
		for _, cell in ipairs({member.slot, api.teamside(), member.pad, api.name(), api.authorname(), file}) do
			cells[#cells + 1] = text(cell)
		end
	end
	send(cells)
end

local function fighter(member)
	local slot = member.slot
	api.player(slot)
	local unit, hitstop, shots = api.const240p(1), api.hitpausetime(), api.map('sparring_shots')
	local values = {
		api.stateno(), api.time(), POSTURES[api.statetype()] or 0, ACTIONS[api.movetype()] or 0,
		flag(api.ctrl()), flag(api.incustomstate()), flag(api.standby()),
		(api.posx() + api.cameraposx()) / unit, -api.posy() / unit, api.velx() / unit, api.facing(),
		api.stagebackedgedist() / unit, 1000 * api.life() / math.max(api.lifemax(), 1), api.power(),
		api.movehit() > 0 and 1 or api.moveguarded() > 0 and 2 or 0, hitstop,
		flag(api.pausetime() > 0 or is_old and hitstop > 0), flag(api.inguarddist()),
		api.numproj(), shots, api.map('sparring_shot_x'), member.pad > 0 and read_pad(slot) or 0,
	}
	set_map(slot, 'sparring_shots', 0)
	return table.concat(values, ' ')
end

local function exchange(ticks)
	local cells = {'frame', ticks, api.roundno(), flag(api.roundstate() == 2), keys}
	keys = ''
	for _, member in ipairs(cast) do
		cells[#cells + 1] = fighter(member)
	end
	send(cells)
	local answer = not is_stopped and from:read('*l')
	if not answer then
		is_stopped = true
		return
	end
	local pads = {}
	for slot, pad in answer:match('^[^\t]*'):gmatch('(%d+)=(%d+)') do
		pads[tonumber(slot)] = tonumber(pad)
	end
	lines = {}
	for line in answer:gmatch('\t([^\t]+)') do
		lines[#lines + 1] = line
	end
	press(pads)
end

local function winning_side()
	for side = 1, 2 do
		if api.player(side) and api.win() then
			return side
		end
	end
	return 0
end

local function follow()
	local now, phase = api.gametime(), api.roundstate()
	local ticks = math.abs(now - last_time)
	last_time = now
	if api.matchover() and phase ~= 2 and phase ~= 3 then
		return cast and finish(winning_side())
	end
	if cast and ticks > 0 then
		local is_again = age > 1 and api.roundstart() and api.roundno() == 1
		if is_again or (phase == 2 or api.roundstart()) and current_cast().mark ~= cast.mark then
			finish()
		end
	end
	if not cast then
		begin()
		ticks = 1
	end
	if ticks > 0 or keys ~= '' then
		age = age + ticks
		exchange(ticks)
	end
end

local function is_wanted()
	return not (is_online() or NO_MATCH[api.gamemode()])
end

local function loop()
	if not is_wanted() then
		return finish()
	end
	if has_states and not is_stopped then
		local watched = api.playerno()
		local is_sound, problem = pcall(follow)
		if not is_sound then
			send({'error', text(problem)})
			is_stopped = true
		end
		if is_stopped then finish() end
		api.player(watched)
	end
	if is_stopped and notice_left > 0 then
		notice_left = notice_left - 1
		draw({'Sparring has stopped.', 'The game goes on, with no ghosts and no recording.'})
	elseif #lines > 0 then
		draw(lines)
	end
end

function sparring_key(key)
	keys = cast and keys .. key or ''
end

-- The common state is there only while a match needs it, so no saved option or online game has it.
function loadStart(...)
	finish()
	use_states(is_wanted() and not is_stopped)
	return api.loadstart(...)
end

-- A match that is given up has no last frame, but one of these screens follows it.
local function leave()
	finish()
	use_states(false)
end

hook.add('start.f_selectScreen', 'sparring', leave)
hook.add('main.menu.loop', 'sparring', leave)
hook.add('loop', 'sparring', loop)
api.addhotkey('F6', false, false, false, true, false, 'sparring_key("n")')
api.addhotkey('F7', false, false, false, true, false, 'sparring_key("s")')
if not is_stopped then
	send({'hello'})
end
